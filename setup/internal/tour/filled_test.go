package tour

import (
	"net/url"
	"testing"

	"github.com/itda-go/itda/runtime/extract"
)

func TestWhichTablesAreLeftToScripts(t *testing.T) {
	at, _ := url.Parse("https://example.com/boats")
	for table, want := range map[string]bool{
		`<table><tr><th>Name<th>Berth</table>`:                 true,
		`<table data-url=/api/boats></table>`:                  true,
		`<table></table>`:                                      false,
		`<table data-url=/api/boats><tr><td>No boats.</table>`: false,
	} {
		boats := extract.New(at, htmlHeader(), []byte(`<title>Boats</title><script src=/a.js></script><h1>Boats</h1>`+table))
		if got := FilledByScripts([]*extract.Answer{boats}) != nil; got != want {
			t.Errorf("%s: got %t", table, got)
		}
	}
}
