cimport cython
cimport mk_tourney.engine.encoding as encoding
cimport mk_tourney.engine.game_setup as game_setup
cimport mk_tourney.engine.state as states
from mk_tourney.engine.actions cimport Action
from mk_tourney.engine.encoding cimport Buffer, Bytes

@cython.final
cdef class Answerer:
    cdef object _bot_class, _root, _clock
    cdef double _time_limit, _used, _woke
    cdef bint _uses_global_random, _foreground, _in_step, _reseeds, _wants_own_clock
    cdef bytes _seeds
    cdef list _deciders, _decisions

    cpdef begin(self, bytes seeds)
    @cython.locals(out=Buffer, at=Py_ssize_t, place=int)
    cpdef object answer(self, list slots, list questions)
    @cython.locals(action=Action, fault=object)
    cdef int _decide(self, int slot, object state, list faults) except -1
    cdef object _seed(self, int slot)

@cython.locals(data=Bytes, at=Py_ssize_t)
cpdef tuple questions_in(bytes request)
