cimport cython
cimport mk_tourney.engine.bits as bits
cimport mk_tourney.engine.codes as codes
cimport mk_tourney.engine.forecast as forecast
cimport mk_tourney.engine.heuristics as heuristics
cimport mk_tourney.engine.legal as legal
from mk_tourney.engine.bits cimport Bits
from mk_tourney.engine.table cimport Table

cdef int _ENOUGH_INVESTED

@cython.locals(choice=int)
cdef int suggest(Table table) except -1
cdef int dearest(Bits landmarks) noexcept
cdef int _dice_to_reroll(Table table) except -1
