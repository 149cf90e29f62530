// Package pagetoken follows the token that an application keeps in the browser's
// storage and sends in a header.
//
// A token's place is its storage key. If that holds JSON with the token inside, a
// pointer follows, as in auth#/access_token.
package pagetoken

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
)

// A Token is a credential in a request's header.
type Token struct{ Header, Prefix, Value string }

// In returns the credential that a request's headers carry, or nil.
func In(h http.Header) *Token {
	for _, name := range append([]string{"Authorization"}, slices.Sorted(maps.Keys(h))...) {
		if !redact.IsTokenHeader(name) {
			continue
		}
		t := &Token{Header: name, Value: strings.TrimSpace(h.Get(name))}
		word, rest, _ := strings.Cut(t.Value, " ")
		if isScheme(word) && (rest != "" || strings.EqualFold(word, "bearer")) {
			t.Prefix, t.Value = word+" ", strings.TrimSpace(rest)
		}
		if !slices.Contains([]string{"", "null", "undefined"}, t.Value) { // as scripts send before a sign-in
			return t
		}
	}
	return nil
}

func isScheme(word string) bool {
	const longest = 12
	isOther := func(r rune) bool { return !unicode.IsLetter(r) && r != '-' }
	return word != "" && len(word) <= longest && !strings.ContainsFunc(word, isOther)
}

// IsBasic reports whether t is a user name and a password.
func (t *Token) IsBasic() bool { return strings.EqualFold(t.Prefix, "Basic ") }

// PlaceOf returns where storage has value, or "".
func PlaceOf(storage map[string]string, value string) string {
	inner := ""
	for _, key := range slices.Sorted(maps.Keys(storage)) {
		kept := parse(storage[key])
		if kept == jsontree.String(value) {
			return key
		}
		if pointer := pointerTo(kept, value); pointer != "" && inner == "" {
			inner = key + "#" + pointer
		}
	}
	return inner
}

// parse reads a stored value, which many applications keep as JSON even if it is a text.
func parse(stored string) jsontree.Value {
	v, err := jsontree.Parse([]byte(stored))
	if err != nil || jsontree.Kind(v) == "number" {
		return jsontree.String(stored)
	}
	return v
}

func pointerTo(v jsontree.Value, value string) string {
	members, _ := v.(jsontree.Object)
	items, _ := v.(jsontree.Array)
	for i, item := range items {
		members = append(members, jsontree.Member{Key: strconv.Itoa(i), Value: item})
	}
	for _, m := range members {
		s, isText := m.Value.(jsontree.String)
		if rest := pointerTo(m.Value, value); rest != "" || isText && string(s) == value {
			return jsontree.Join("", m.Key) + rest
		}
	}
	return ""
}

func split(place string) (key, pointer string) {
	if i := strings.Index(place, "#/"); i > 0 {
		return place[:i], place[i+1:]
	}
	return place, ""
}

// At returns the token that storage has at place, or "".
func At(storage map[string]string, place string) string {
	key, pointer := split(place)
	if whole, isKey := storage[place]; isKey || pointer == "" {
		return whole
	}
	found, _ := jsontree.Find(parse(storage[key]), pointer)
	token, _ := found.(jsontree.String)
	return string(token)
}

// Stored returns a storage that has only token, at place.
func Stored(place, token string) map[string]string {
	key, pointer := split(place)
	if pointer == "" {
		return map[string]string{key: token}
	}
	var v jsontree.Value = jsontree.String(token)
	for _, name := range slices.Backward(jsontree.Split(pointer)) {
		v = jsontree.Object{{Key: name, Value: v}}
	}
	return map[string]string{key: string(jsontree.Encode(v))}
}
