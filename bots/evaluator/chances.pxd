cimport cython
cimport mk_tourney.engine.bits as bits
cimport mk_tourney.engine.codes as codes

@cython.final
@cython.freelist(256)
cdef class Chances:
    cdef int seats
    cdef double[codes.MAX_SEATS] of

    cdef void add(self, Chances other, double weight) noexcept
    @cython.locals(seat=int)
    cdef tuple as_tuple(self)
    cdef void clear(self, int seats) noexcept

@cython.locals(chances=Chances)
cdef Chances zero(int seats)
