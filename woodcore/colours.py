"""The colours of every chart."""

# Okabe and Ito's, which differ in any colour vision.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
BLUE, ORANGE = COLOURS[:2]
INK, GREY = "#2B2620", "#6A6052"
