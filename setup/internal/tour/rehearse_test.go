package tour

import (
	"testing"

	"github.com/itda-go/itda/setup/internal/draft/application"
	"github.com/itda-go/itda/types/screen"
)

func TestASecondTryTypesOnlyWhatAFormNeeds(t *testing.T) {
	record := &application.Record{Title: "Tern"}
	for _, test := range []struct {
		record *application.Record
		fields []screen.Control
		want   string
	}{
		{record, []screen.Control{{Name: "a", Value: "Tern"}, {Name: "b", Value: "#fff"}, {Name: "c"}, {Name: "d", Type: "textarea"}}, "ad"},
		{nil, []screen.Control{{Name: "a", Required: true}, {Name: "b"}, {Name: "c", Required: true, Value: "EUR"}}, "a"},
		{nil, []screen.Control{{Name: "a"}, {Name: "b"}, {Name: "c", Value: "EUR"}}, "ab"},
	} {
		form := &application.Form{Record: test.record}
		for _, c := range test.fields {
			form.Entries = append(form.Entries, application.Entry{Control: c})
		}
		got := ""
		for _, e := range neededEntries(form) {
			got += e.Name
		}
		if got != test.want {
			t.Errorf("of %+v, got %q, want %q", test.fields, got, test.want)
		}
	}
}

func TestAButtonThatAlsoClosesTheEditorComesFirst(t *testing.T) {
	controls := []screen.Control{
		{ID: 1, Kind: screen.Button, Label: "Save"}, {ID: 2, Kind: screen.Button, Label: "Save & Close"}, {ID: 3, Kind: screen.Field},
	}
	if got := saveButtons(controls, controls, controls[2]); got[0].ID != 2 {
		t.Errorf("got %+v", got)
	}
}
