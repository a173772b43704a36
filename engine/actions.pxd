cimport cython

cdef list _SIMPLE
cdef dict _OTHERS, _PARSED

@cython.final
@cython.no_gc
cdef class Action:
    cdef int _code
    cdef str _text, _verb
    cdef tuple _arguments

    cdef _describe(self, int code)

@cython.locals(action=Action)
cdef Action from_code(int code)
