cimport cython
cimport mk_tourney.engine.bits as bits
cimport mk_tourney.engine.codes as codes
cimport mk_tourney.engine.heuristics as heuristics
cimport mk_tourney.engine.income as income
cimport mk_tourney.engine.legal as legal
from mk_tourney.engine.bits cimport Bits
from mk_tourney.engine.table cimport Table

cdef int _TYPICAL_COINS

@cython.final
@cython.no_gc
cdef class Forecast:
    cdef Table table, scratch
    cdef int roller
    cdef Bits known_totals
    cdef long long[codes.MAX_TOTAL + 1][codes.MAX_SEATS] gains

    cdef prepare(self, Table table)
    cdef void look_at(self, int roller) noexcept
    cdef long long gain(self, int total, int seat) noexcept
    cdef int best_total(self, int rolled) noexcept
    @cython.locals(expected=cython.longlong, rolled=int)
    cdef long long roll(self, int dice, int seat) noexcept
    cdef int best_dice(self) noexcept
    @cython.locals(rolled=int)
    cdef long long whole_turn(self, int seat) noexcept
    cdef void _try_total(self, int total) noexcept

@cython.locals(forecast=Forecast)
cdef Forecast of(Table table)
@cython.locals(expected=cython.longlong)
cdef double per_round(Table table, int seat, int adding) except? -1
cdef int _odds(int dice, int rolled) noexcept
cdef int _price_of_loss(Table table, int action) noexcept
