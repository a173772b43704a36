"""The numbers that the engine computes with.

This module is never compiled: codes.pxd repeats it as C constants, and a test compares the two.
"""

# What the table waits for, which is also the verb of the action that it takes.
ROLL = 0
DICE = 1
REROLL = 2
PLUS = 3
DEMOLISH = 4
GIVE = 5
TV = 6
SWAP = 7
RENOVATE = 8
EXHIBIT = 9
BUILD = 10
DRAW = 11
INVEST = 12
OVER = 13

# An action is verb | first << 4 | seat << 10 | second << 13. `first` and `second` hold an
# item, a number, a copy (2 * kind + closed) or dice (first die + 7 * second die).
VERB_MASK = 15
FIRST_SHIFT = 4
SEAT_SHIFT = 10
SEAT_MASK = 7
SECOND_SHIFT = 13
ARGUMENT_MASK = 63
NONE = 63

# Items are numbered in the order in which they act: non-purple kinds, purple kinds, landmarks.
ORDINARY_KINDS = 30
KINDS = 39
HARBOR = 39
TRAIN_STATION = 40
SHOPPING_MALL = 41
AMUSEMENT_PARK = 42
RADIO_TOWER = 43
AIRPORT = 44
ITEMS = 45

# Causes of a payment besides the items.
CITY_HALL = 45
BUILDING = 46
INVESTING = 47

# Colours.
RED = 0
BLUE = 1
GREEN = 2
PURPLE = 3

# Kinds of effect.
EARN = 0
EARN_BY_ROLL = 1
REPAY = 2
CHARGE = 3
CHARGE_ALL = 4
COLLECT = 5
COLLECT_FROM_ONE = 6
COLLECT_HALF = 7
COLLECT_INVESTED = 8
SHARE_OUT = 9
LOSE_LANDMARK = 10
GIVE_CARD = 11
SWAP_CARDS = 12
CLOSE_KIND = 13
ACTIVATE_KIND = 14

# Sizes, and the figures of rules that are not on a card.
MAX_SEATS = 5
MAX_TOTAL = 14
MAX_COST = 30
MAX_COINS = 1_000_000_000
STARTING_COINS = 3
HARBOR_FROM = 10
AIRPORT_COINS = 10
