cimport cython
cimport mk_tourney.engine.bits as bits
cimport mk_tourney.engine.codes as codes
cimport mk_tourney.engine.income as income
cimport mk_tourney.engine.legal as legal
from mk_tourney.engine.bits cimport Bits
from mk_tourney.engine.table cimport Table

cdef int answer_card(Table table) noexcept
@cython.locals(odds=int)
cdef int _worth(Table table, int seat, int kind) noexcept
cdef int _coins_a_copy(Table table, int seat, int kind) noexcept
cdef int _richest_opponent(Table table) noexcept
cdef int _last_opponent(Table table) noexcept
cdef int _least_useful_copy(Table table) noexcept
@cython.locals(copies=Bits, best_worth=int)
cdef int _best_swap(Table table) noexcept
@cython.locals(best=int, margin=int, best_margin=int)
cdef int _kind_to_close(Table table) noexcept
@cython.locals(best=int)
cdef int _kind_to_exhibit(Table table) noexcept
