package files_test

import (
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime/internal/files"
	"github.com/itda-go/itda/types/redact"
)

func FuzzHideColumns(f *testing.F) {
	f.Add("bob,hunter2\r\n\"a\"\"b\",\"x\ny\",extra\n\n")
	f.Fuzz(func(t *testing.T, rows string) {
		if table := "name,shelf\n" + rows; files.HideColumns(table, &redact.Redactor{}) != table {
			t.Error("a table with no secret column has changed")
		}
		const secret = "Tr0ub4dor-9f2c4e7a"
		hidden := files.HideColumns("name,password\nann,"+secret+"\n"+rows, &redact.Redactor{})
		if !strings.HasPrefix(hidden, "name,password\nann,"+redact.Private) {
			t.Errorf("got %q", hidden)
		}
	})
}
