cimport cython
from mk_tourney.engine.buy_order cimport BuyOrder

@cython.final
cdef class ShoppingList:
    cdef BuyOrder _buy_order
