cimport cython
cimport mk_tourney.engine.bits as bits
cimport mk_tourney.engine.codes as codes
cimport mk_tourney.engine.legal as legal
from mk_tourney.engine.table cimport Table

cdef check(Table table)
@cython.locals(copies=int, may_close=int, exist=int)
cdef _check_cards(Table table)
cdef _check_town(Table table, int seat)
cdef bint _dice_fit(Table table) noexcept
cdef bint _pause_fits(Table table) noexcept
cdef int _phase_of(int effect) noexcept
cdef bint _step_fits(Table table) noexcept
