cimport cython
cimport libc.math as math
cimport mk_tourney.bots.evaluator.chances as chances
cimport mk_tourney.engine.actions as actions
cimport mk_tourney.engine.advice as advice
cimport mk_tourney.engine.bits as bits
cimport mk_tourney.engine.chance as chance
cimport mk_tourney.engine.codes as codes
cimport mk_tourney.engine.legal as legal
cimport mk_tourney.engine.survey as survey
cimport mk_tourney.engine.turn as turn
from mk_tourney.bots.evaluator.chances cimport Chances
from mk_tourney.bots.evaluator.network cimport FirstLayer, Network
from mk_tourney.engine.actions cimport Action
from mk_tourney.engine.bits cimport Bits
from mk_tourney.engine.state cimport State
from mk_tourney.engine.table cimport Table

cdef double _TIE
cdef Bits _MIX, _WORD

@cython.final
cdef class Search:
    cdef Network network
    cdef FirstLayer first
    cdef int me
    cdef dict known

    @cython.locals(action=int, best=int)
    cpdef Action choose(self, object state, int depth=*, int width=*, double margin=*)
    @cython.locals(found=Chances, key=object)
    cdef Chances value(self, Table table, int depth)
    cdef Chances _work_out(self, Table table, int depth)
    @cython.locals(first=int, second=int, ways=int)
    cdef Chances _average_roll(self, Table table, int depth)
    cdef int _best_action(self, Table table) except -1
    cdef double _own_chance(self, Table table, int action, int depth) except -1
    @cython.locals(rows=bytearray)
    cdef Chances _ask_network(self, Table table)
    @cython.locals(checked=State)
    cdef Table _table_of(self, object state)

cdef Table after(Table table, int action)
@cython.locals(key=Bits, kinds=Bits)
cdef Bits _key(Table table, int depth) noexcept
cdef Bits _mix(Bits key, Bits number) noexcept
