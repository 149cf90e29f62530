package pagetoken_test

import (
	"testing"

	"github.com/itda-go/itda/setup/internal/pagetoken"
)

func TestATokenIsFoundAgainAtItsPlace(t *testing.T) {
	for stored, want := range map[string]string{
		`t0ken`: "auth",
		`{"user":"mina","jwt":{"access":"t0ken"}}`: "auth#/jwt/access",
		`["mina","t0ken"]`:                         "auth#/1",
	} {
		storage := map[string]string{"theme": "dark", "auth": stored}
		place := pagetoken.PlaceOf(storage, "t0ken")
		if place != want || pagetoken.At(storage, place) != "t0ken" {
			t.Errorf("%s: at %q", stored, place)
		}
		if again := pagetoken.At(pagetoken.Stored(place, "n3w"), place); again != "n3w" {
			t.Errorf("%s: put back as %q", stored, again)
		}
	}
}
