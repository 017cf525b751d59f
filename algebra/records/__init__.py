"""What a theory is written with: the record types, and a small vocabulary for each of their fields.

Records lie below terms, which look their operations up here. So a record never builds or takes apart a term:
it is handed values, printed arguments or sketches.
"""
