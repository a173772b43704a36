cimport cython
from mk_tourney.engine.wishes cimport Wishes

@cython.final
cdef class ShoppingList:
    cdef Wishes _wishes
