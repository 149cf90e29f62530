package files

import (
	"encoding/csv"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
)

// HideColumns returns a CSV table without the secrets that stand under their
// names in its first row. Only the rows that had one are written anew.
func HideColumns(table string, redactor *redact.Redactor) string {
	reader := csv.NewReader(strings.NewReader(table))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separatorOf(table), -1, true
	names, _ := reader.Read() // with none, no column has a name
	isSuspect := make([]bool, len(names))
	for i, name := range names {
		isSuspect[i] = redact.IsSecretName(strings.TrimSpace(name)) || redact.IsPasswordName(strings.TrimSpace(name))
	}
	if !slices.Contains(isSuspect, true) {
		return table
	}
	var out strings.Builder
	writer := csv.NewWriter(&out)
	writer.Comma, writer.UseCRLF = reader.Comma, strings.Contains(table, "\r\n")
	copied := int64(0)
	for {
		start := reader.InputOffset()
		row, err := reader.Read()
		if err != nil { // with lazy quotes, only the end is an error
			return out.String() + table[copied:]
		}
		hidden := slices.Clone(row)
		for i := range min(len(row), len(names)) {
			if isSuspect[i] {
				hidden[i] = hideCell(names[i], row[i], redactor)
			}
		}
		if !slices.Equal(row, hidden) {
			out.WriteString(table[copied:start])
			_ = writer.WriteAll([][]string{hidden}) // a Builder takes everything
			copied = reader.InputOffset()
		}
	}
}

func hideCell(name, cell string, redactor *redact.Redactor) string {
	name, value := strings.TrimSpace(name), jsontree.String(strings.TrimSpace(cell))
	shown, _ := jsontree.Child(redactor.JSON(jsontree.Object{{Key: name, Value: value}}), name)
	if jsontree.Text(shown) == string(value) {
		return cell
	}
	return jsontree.Text(shown)
}

// separatorOf returns the commonest separator in a table's first row.
func separatorOf(table string) rune {
	first, _, _ := strings.Cut(strings.TrimSpace(table), "\n")
	return slices.MaxFunc([]rune{',', ';', '\t'}, func(a, b rune) int {
		return strings.Count(first, string(a)) - strings.Count(first, string(b))
	})
}
