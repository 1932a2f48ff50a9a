"""Why a value was extracted, or how near the rules came to it."""
