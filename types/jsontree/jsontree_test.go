package jsontree_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/itda-go/itda/types/jsontree"
)

func parse(t *testing.T, s string) jsontree.Value {
	v, err := jsontree.Parse([]byte(s))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestOrderAndDigitsAreKept(t *testing.T) {
	const written = `{"z":9007199254740993,"a":[1.10,1e400,-0,null,true,"<회>"],"z":{}}`
	if got := string(jsontree.Encode(parse(t, written))); got != written {
		t.Errorf("got %s", got)
	}
}

func TestParseRefusesWithoutQuoting(t *testing.T) {
	for _, bad := range []string{"", `{"a":`, `{"a":secret}`, `1 secret`, `[1,]`} {
		if _, err := jsontree.Parse([]byte(bad)); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gives %v", bad, err)
		}
	}
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	parse(t, nested(jsontree.MaxDepth))
	if _, err := jsontree.Parse([]byte(nested(jsontree.MaxDepth + 1))); !errors.Is(err, jsontree.ErrTooDeep) {
		t.Errorf("one level more gives %v", err)
	}
}

func TestPointers(t *testing.T) {
	const written = `{"a/b":{"~":1},"l":[{"t":"x"},{"t":"y"},{}]}`
	v := parse(t, written)
	for _, c := range []struct {
		got  jsontree.Value
		want string
	}{
		{jsontree.Array(jsontree.FindAll(v, "/a~1b/~0")), `[1]`},
		{jsontree.Array(jsontree.FindAll(v, "/l/*/t")), `["x","y"]`},
		{jsontree.Array(jsontree.FindAll(v, "/l/3")), `[]`},
		{jsontree.Replace(v, "/l/1/t", nil), `{"a/b":{"~":1},"l":[{"t":"x"},{"t":null},{}]}`},
		{jsontree.Remove(v, "/a~1b/~0"), `{"a/b":{},"l":[{"t":"x"},{"t":"y"},{}]}`},
		{jsontree.Remove(v, "/no/such"), written},
		{v, written},
	} {
		if got := string(jsontree.Encode(c.got)); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"a":[1.0,"\ud83d\ude00",{"b/":null}]}`), "/a/2/b~1")
	f.Fuzz(func(t *testing.T, data []byte, pointer string) {
		v, err := jsontree.Parse(data)
		if err != nil {
			if json.Valid(data) && !errors.Is(err, jsontree.ErrTooDeep) {
				t.Fatalf("valid JSON is refused: %v", err)
			}
			return
		}
		if again, err := jsontree.Parse(jsontree.Encode(v)); err != nil || !reflect.DeepEqual(again, v) {
			t.Fatalf("written and read again, it is %v (%v)", again, err)
		}
		if _, found := jsontree.Find(v, pointer); found {
			if got, _ := jsontree.Find(jsontree.Replace(v, pointer, jsontree.Int(7)), pointer); jsontree.Text(got) != "7" {
				t.Fatalf("after Replace, %q holds %v", pointer, got)
			}
		}
	})
}

// Read as a stream, a list has the items that it has when it is parsed whole.
func FuzzItems(f *testing.F) {
	f.Add([]byte(`{"a":{"x":[0],"l":[1,{"k":["\u00e9"]},null]},"z":{}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		data = bytes.TrimSpace(data) // Parse allows any kind of space at the end
		whole, err := jsontree.Parse(data)
		if err != nil {
			return
		}
		if !jsontree.IsValid(data) {
			t.Error("it parses, but is not valid")
		}
		wrapped := slices.Concat([]byte(`{"before":`), data, []byte(`,"list":[`), data, []byte(`]}`))
		var items jsontree.Array
		for item, err := range jsontree.Items(iotest.OneByteReader(bytes.NewReader(wrapped)), "/list") {
			if jsontree.IsTooLarge(err) {
				return
			}
			items = append(items, item)
		}
		if got, want := jsontree.Encode(items), jsontree.Encode(jsontree.Array{whole}); !bytes.Equal(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}
