"""Document topics.

`clusterer` holds the estimator. `wording`, `relatedness` and `litter` find the repeated text, `reading` and
`features` turn the rest into rows, `topics` clusters them, and `findings` describes the result.
`catalog` is what a model keeps of it, and `growth` adds to that.
"""
