cimport cython
cimport mk_tourney.engine.bits as bits
cimport mk_tourney.engine.codes as codes
cimport mk_tourney.engine.advice as advice
cimport mk_tourney.engine.forecast as forecast
cimport mk_tourney.engine.legal as legal
from mk_tourney.engine.bits cimport Bits
from mk_tourney.engine.table cimport Table

cdef double _PAYBACK_ROUNDS

@cython.final
cdef class BuyOrder:
    cdef int length
    cdef Bits listed
    cdef int[64] items, copies
    cdef int[codes.ITEMS] most

    cdef void clear(self) noexcept
    cdef void add(self, int item, int copies) noexcept
    @cython.locals(to_win=Bits)
    cdef int choose(self, Table table) except -1
    @cython.locals(due=int)
    cdef int _stand_ins_due(self, Table table) noexcept

@cython.locals(best=int, best_profit=double)
cdef int _best_earner(Table table, Bits kinds) except -1
