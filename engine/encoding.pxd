cimport cython
cimport mk_tourney.engine.bits as bits
cimport mk_tourney.engine.codes as codes
cimport mk_tourney.engine.game_setup as game_setup
cimport mk_tourney.engine.table as tables
cimport mk_tourney.engine.validation as validation
from mk_tourney.engine.bits cimport Bits
from mk_tourney.engine.table cimport Table

ctypedef unsigned char* Buffer
ctypedef const unsigned char* Bytes

cdef int _VERSION

cdef void write(Table table, Buffer out, Py_ssize_t at) noexcept
cdef Table read(Bytes data, Py_ssize_t at, Py_ssize_t size)
@cython.locals(owned=Bits)
cdef Py_ssize_t _read_town(Table table, int seat, Bytes data, Py_ssize_t at) noexcept
cdef Py_ssize_t _write_counts(Bits kinds, Bytes low, Bytes high, Buffer out, Py_ssize_t at) noexcept
@cython.locals(place=int)
cdef Py_ssize_t _write_number(long long number, Buffer out, Py_ssize_t at) noexcept
@cython.locals(number=cython.longlong, place=int)
cdef long long _read_number(Bytes data, Py_ssize_t at) noexcept
