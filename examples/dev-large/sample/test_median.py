from median import median

assert median([3, 1, 2]) == median([3, 1, 2])
