package jsontree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Limits of one value.
const (
	MaxDepth  = 256       // how deep arrays and objects may nest
	MaxValues = 2_000_000 // how many values and keys it may hold
)

// The errors for JSON past a limit.
var (
	ErrTooDeep = fmt.Errorf("JSON nests more than %d levels deep", MaxDepth)
	ErrTooWide = fmt.Errorf("JSON has more than %d values", MaxValues)
)

// ErrNoList is what [Items] yields for JSON that has no array at its pointer.
var ErrNoList = errors.New("the JSON has no such list")

// IsTooLarge reports whether err is [ErrTooDeep] or [ErrTooWide].
func IsTooLarge(err error) bool { return errors.Is(err, ErrTooDeep) || errors.Is(err, ErrTooWide) }

// Parse reads the one JSON value in data. Its errors do not quote data.
func Parse(data []byte) (Value, error) {
	v, rest, err := ParsePrefix(data)
	if err == nil && len(bytes.TrimSpace(rest)) > 0 {
		return nil, fmt.Errorf("text follows the JSON value at byte %d", len(data)-len(rest))
	}
	return v, err
}

// ParsePrefix reads the JSON value that data starts with, and returns what follows.
func ParsePrefix(data []byte) (v Value, rest []byte, err error) {
	r := newReader(bytes.NewBuffer(data)) // which the decoder reads in place
	if v, err = r.value(); err != nil {
		return nil, nil, r.explain(err)
	}
	return v, data[r.InputOffset():], nil
}

// Items yields the items of the array at pointer in the JSON that in holds. It keeps
// only one at a time, so [MaxValues] applies to each alone. An error ends it.
func Items(in io.Reader, pointer string) iter.Seq2[Value, error] {
	return func(yield func(Value, error) bool) {
		r := newReader(in)
		err := r.seekList(pointer)
		for err == nil && r.PeekKind() != ']' {
			var item Value
			r.tokens = 0
			if item, err = r.value(); err == nil && !yield(item, nil) {
				return
			}
		}
		for err == nil && r.StackDepth() > 0 { // a file that is cut short after the list is still damaged
			_, err = r.token()
		}
		if err != nil {
			yield(nil, r.explain(err))
		}
	}
}

// seekList reads up to the first item of the array at pointer.
func (r *reader) seekList(pointer string) error {
	depth := len(Split(pointer)) + 1
	for {
		token, err := r.token()
		switch {
		case err != nil:
			return err
		case token.Kind() == '[' && r.StackDepth() == depth && string(r.StackPointer()) == pointer:
			return nil
		case r.StackDepth() == 0:
			return ErrNoList
		}
	}
}

// IsValid reports whether data is one JSON value. It builds nothing, and knows no limit.
func IsValid(data []byte) bool {
	return jsontext.Value(data).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

type reader struct {
	*jsontext.Decoder
	tokens int
	// Open lists and objects gather their parts here, so that each is allocated once, at its size.
	items    []Value
	members  []Member
	keys     map[string]string // one copy of each, since records repeat them
	unquoted []byte            // the last key
}

// maxSharedKeys bounds the keys that a reader remembers.
const maxSharedKeys = 1024

func newReader(in io.Reader) *reader {
	decoder := jsontext.NewDecoder(in, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return &reader{Decoder: decoder, keys: map[string]string{}}
}

func (r *reader) explain(err error) error {
	switch {
	case IsTooLarge(err), errors.Is(err, ErrNoList):
		return err
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the JSON ends early")
	}
	return fmt.Errorf("not JSON after byte %d", r.InputOffset())
}

func (r *reader) token() (jsontext.Token, error) {
	token, err := r.ReadToken()
	switch r.tokens++; {
	case r.StackDepth() > MaxDepth:
		err = ErrTooDeep
	case r.tokens > MaxValues:
		err = ErrTooWide
	}
	return token, err
}

func (r *reader) value() (Value, error) {
	token, err := r.token()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '"':
		return String(token.String()), nil
	case '0':
		return Number(token.String()), nil
	case 't', 'f':
		return Bool(token.Bool()), nil
	case '[':
		return r.array()
	case '{':
		return r.object()
	}
	return nil, nil
}

func (r *reader) array() (Value, error) {
	start := len(r.items)
	for r.PeekKind() != ']' {
		item, err := r.value()
		if err != nil {
			return nil, err
		}
		r.items = append(r.items, item)
	}
	_, err := r.ReadToken()
	return Array(popFrom(&r.items, start)), err
}

func (r *reader) object() (Value, error) {
	start := len(r.members)
	for r.PeekKind() != '}' {
		key, err := r.key()
		if err != nil {
			return nil, err
		}
		v, err := r.value()
		if err != nil {
			return nil, err
		}
		r.members = append(r.members, Member{key, v})
	}
	_, err := r.ReadToken()
	return Object(popFrom(&r.members, start)), err
}

// popFrom moves the top of a stack, from start on, to a slice of its own, which is never nil.
func popFrom[T any](stack *[]T, start int) []T {
	top := make([]T, len(*stack)-start)
	copy(top, (*stack)[start:])
	*stack = (*stack)[:start]
	return top
}

func (r *reader) key() (string, error) {
	r.tokens++ // its value checks the count
	quoted, err := r.ReadValue()
	if err != nil {
		return "", err
	}
	r.unquoted, _ = jsontext.AppendUnquote(r.unquoted[:0], quoted) // invalid UTF-8 becomes U+FFFD
	if key, known := r.keys[string(r.unquoted)]; known {
		return key, nil
	}
	key := string(r.unquoted)
	if len(r.keys) < maxSharedKeys {
		r.keys[key] = key
	}
	return key, nil
}

// From converts anything that encoding/json can marshal.
func From(v any) (Value, error) {
	data, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

// IsNumber reports whether s is a number as JSON writes one.
func IsNumber(s string) bool {
	return s != "" && (s[0] == '-' || isDigit(s[0])) && isDigit(s[len(s)-1]) && json.Valid([]byte(s))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Encode returns v as compact JSON.
func Encode(v Value) []byte { return appendValue(nil, v) }

func appendValue(b []byte, v Value) []byte {
	if v == nil {
		return append(b, "null"...)
	}
	return v.appendTo(b)
}

func (s String) appendTo(b []byte) []byte {
	b, _ = jsontext.AppendQuote(b, string(s)) // invalid UTF-8 becomes U+FFFD
	return b
}

func (n Number) appendTo(b []byte) []byte { return append(b, n...) }

func (v Bool) appendTo(b []byte) []byte { return strconv.AppendBool(b, bool(v)) }

func (a Array) appendTo(b []byte) []byte {
	b = append(b, '[')
	for i, item := range a {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendValue(b, item)
	}
	return append(b, ']')
}

func (o Object) appendTo(b []byte) []byte {
	b = append(b, '{')
	for i, m := range o {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendValue(append(String(m.Key).appendTo(b), ':'), m.Value)
	}
	return append(b, '}')
}

// MarshalJSON implements [json.Marshaler].
func (n Number) MarshalJSON() ([]byte, error) { return Encode(n), nil }

// MarshalJSON implements [json.Marshaler].
func (a Array) MarshalJSON() ([]byte, error) { return Encode(a), nil }

// MarshalJSON implements [json.Marshaler].
func (o Object) MarshalJSON() ([]byte, error) { return Encode(o), nil }

// UnmarshalJSON implements [json.Unmarshaler].
func (o *Object) UnmarshalJSON(data []byte) error {
	v, err := Parse(data)
	object, ok := v.(Object)
	if err == nil && !ok && v != nil {
		return fmt.Errorf("a JSON %s stands where an object belongs", Kind(v))
	}
	*o = object
	return err
}

// Marshal is json.Marshal that leaves <, > and & as they are.
func Marshal(v any) ([]byte, error) {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	return bytes.TrimSuffix(b.Bytes(), []byte("\n")), err
}
