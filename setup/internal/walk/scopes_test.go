package walk

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/route"
)

func TestAScopeIsNotNamedAfterItsOwner(t *testing.T) {
	scopes := []webpage.Scope{{Name: "mina", Value: "harbour"}, {Name: "user", Value: "mina"}}
	got := inOrderOf(route.Parse(&url.URL{Path: "/mina/harbour/issues"}, ""), scopes)
	if names := fmt.Sprint(got[0].Name, " ", got[1].Name); names != "user parent" {
		t.Errorf("got %s", names)
	}
}
