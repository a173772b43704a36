cimport cython
cimport mk_tourney.bots.evaluator.features as features
cimport mk_tourney.bots.evaluator.layers as layers
cimport mk_tourney.engine.bits as bits
cimport mk_tourney.engine.codes as codes
cimport mk_tourney.engine.survey as survey
from mk_tourney.bots.evaluator.features cimport Features, Rows
from mk_tourney.engine.bits cimport Bits
from mk_tourney.engine.game_setup cimport Setup

ctypedef double[layers.MOST_UNITS] Units
ctypedef double[codes.MAX_SEATS] Scores
ctypedef Units[codes.MAX_SEATS] Towns
ctypedef float[::1] Singles

cdef double _CERTAIN, _NO_FLOOR

@cython.final
cdef class FirstLayer:
    cdef Towns inputs, sums

@cython.final
cdef class Network:
    cdef Features features
    cdef Bits items
    cdef layers.Matrix town, own, table, deep
    cdef Units bias, deep_bias, score

    @cython.locals(out=Scores, copied=bytearray, start=Py_ssize_t, seat=int)
    cpdef list scores(self, bytes rows, int seats, int me)
    cdef require(self, Setup setup)
    @cython.locals(
        inputs=Units, average=Units, shared=Units, standing=Units, deep=Units, towns=Towns,
        score=double, size=Py_ssize_t, units=Py_ssize_t, seat=int,
    )
    cdef void run(
        self, Rows rows, Py_ssize_t start, int seats, int me, FirstLayer first, double* out
    ) noexcept
    @cython.locals(out=Units, copied=bytearray, floats=Singles, size=int, count=Py_ssize_t)
    cpdef bytes inputs(self, bytes rows, int seats, int me)
