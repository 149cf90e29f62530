package pagetoken_test

import (
	"testing"

	"github.com/itda-go/itda/setup/internal/pagetoken"
)

// A token that is found in storage is found again at its place.
func FuzzPlaceOf(f *testing.F) {
	const token = "t0ken"
	f.Add("auth", `{"user":{"a/b":["x","t0ken"]}}`)
	f.Add("jwt", token)
	f.Fuzz(func(t *testing.T, key, stored string) {
		storage := map[string]string{key: stored}
		place := pagetoken.PlaceOf(storage, token)
		if got := pagetoken.At(storage, place); place != "" && got != token {
			t.Errorf("at %q is %q", place, got)
		}
	})
}
