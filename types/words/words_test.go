package words_test

import (
	"testing"

	"github.com/itda-go/itda/types/words"
)

func TestFind(t *testing.T) {
	list := words.NewList(`add log_out *search* filt* 삭제`, words.NewList(`pay`))
	for said, want := range map[string]string{
		"Add to cart": "add", "btnAdd2": "add", "Address": "",
		"LOG-OUT": "log out", "log in or out": "",
		"quicksearchbox": "search", "Filtrar": "filt", "unfiltered": "",
		"글삭제하기": "삭제", "Pay": "pay", "": "",
	} {
		if got := words.Of(said).Find(list); got != want {
			t.Errorf("%q has %q, want %q", said, got, want)
		}
	}
	if !words.Of(" Log out! ").Is(list) || words.Of("Add one").Is(list) {
		t.Error("Is does not take the whole phrase")
	}
}
