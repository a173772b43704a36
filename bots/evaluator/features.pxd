cimport cython
cimport libc.math as math
cimport mk_tourney.bots.evaluator.layers as layers
cimport mk_tourney.engine.codes as codes

ctypedef const unsigned char* Rows

cdef int _DERIVED, _INCOME, _COINS, _COST_TO_WIN, _LANDMARKS_LEFT, _BUILDING, _DICE, _PASSIVE
cdef double[codes.MAX_TOTAL] _ONE_DIE, _TWO_DICE

@cython.final
cdef class Features:
    cdef int size
    cdef int[layers.MOST_UNITS] columns, lows, highs
    cdef double[layers.MOST_UNITS] scales

    @cython.locals(at=Py_ssize_t, figure=int)
    cdef void write(self, Rows rows, Py_ssize_t row, int seats, bint is_me, double* out) noexcept

cdef bint is_sure_to_win(Rows rows, Py_ssize_t row) noexcept
@cython.locals(total=int)
cdef void _write_race(Rows rows, Py_ssize_t row, double* out, int at) noexcept
cdef int _read(Rows rows, Py_ssize_t at) noexcept
