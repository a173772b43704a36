cimport cython
cimport mk_tourney.engine.bits as bits
cimport mk_tourney.engine.codes as codes
cimport mk_tourney.engine.legal as legal
from mk_tourney.engine.table cimport Table

cdef bint is_due(Table table) noexcept
@cython.locals(copies=int)
cdef int tickets(Table table) noexcept
cdef int outcome(Table table, int ticket) noexcept
