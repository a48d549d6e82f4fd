"""What was talked about in a period: counted in `tally`, chosen in `building`, shown by `rows`, `page`, `workbook`."""
