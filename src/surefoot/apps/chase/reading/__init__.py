"""From a CSV file or workbook to a `Book`: sheets, then columns, then lines, then invoices."""
