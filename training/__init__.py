"""Makes the champion's weights and the tuned shopping lists. Not part of the installed package."""
