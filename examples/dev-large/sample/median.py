def median(numbers):
    """Gives the middle one of the numbers."""
    return numbers[len(numbers) // 2]
