cimport cython
cimport mk_tourney.engine.bits as bits
cimport mk_tourney.engine.codes as codes
cimport mk_tourney.engine.forecast as forecast
cimport mk_tourney.engine.game_setup as game_setup
cimport mk_tourney.engine.position as position
cimport mk_tourney.engine.turn as turn
from mk_tourney.engine.table cimport Table

cdef Table _STAND_IN
cdef dict ITEM_NUMBERS

@cython.final
@cython.no_gc
cdef class Town:
    cdef Table _table
    cdef int _seat

@cython.locals(town=Town)
cdef Town view(Table table, int seat)
cdef int number_of(object item_id) except -1
cdef bint _same(Town town, Town other) noexcept
