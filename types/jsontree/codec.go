package jsontree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth is how deep arrays and objects may nest.
const MaxDepth = 256

// ErrTooDeep reports nesting beyond [MaxDepth].
var ErrTooDeep = fmt.Errorf("JSON nests more than %d levels deep", MaxDepth)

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
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	switch v, err = read(dec); {
	case err == nil:
		return v, data[dec.InputOffset():], nil
	case errors.Is(err, ErrTooDeep):
		return nil, nil, err
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, nil, errors.New("the JSON ends early")
	}
	return nil, nil, fmt.Errorf("not JSON after byte %d", dec.InputOffset())
}

func read(dec *jsontext.Decoder) (Value, error) {
	token, err := dec.ReadToken()
	if err != nil {
		return nil, err
	}
	if dec.StackDepth() > MaxDepth {
		return nil, ErrTooDeep
	}
	switch token.Kind() {
	case '"':
		return String(token.String()), nil
	case '0':
		return Number(token.String()), nil
	case 't', 'f':
		return Bool(token.Bool()), nil
	case '[':
		array := Array{}
		for dec.PeekKind() != ']' {
			item, err := read(dec)
			if err != nil {
				return nil, err
			}
			array = append(array, item)
		}
		_, err = dec.ReadToken()
		return array, err
	case '{':
		object := Object{}
		for dec.PeekKind() != '}' {
			key, err := dec.ReadToken()
			if err != nil {
				return nil, err
			}
			member := Member{Key: key.String()}
			if member.Value, err = read(dec); err != nil {
				return nil, err
			}
			object = append(object, member)
		}
		_, err = dec.ReadToken()
		return object, err
	}
	return nil, nil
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
