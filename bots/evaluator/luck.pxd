cimport cython
cimport mk_tourney.bots.evaluator.chances as chances
cimport mk_tourney.bots.evaluator.search as search
cimport mk_tourney.engine.chance as chance
cimport mk_tourney.engine.codes as codes
cimport mk_tourney.engine.legal as legal
cimport mk_tourney.engine.state as states
from mk_tourney.bots.evaluator.chances cimport Chances
from mk_tourney.bots.evaluator.search cimport Search
from mk_tourney.engine.state cimport State
from mk_tourney.engine.table cimport Table

@cython.final
cdef class _Replay:
    cdef State state
    cdef object evaluate
    cdef Search search

    cdef Chances play(self, object move)
    cdef Chances value(self, Table table)
