package paging

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"
	"unicode"

	"github.com/itda-go/itda/types/jsontree"
)

var identifyingKeys = []string{"id", "key", "url", "link", "href"}

// identities returns a short digest of each record, by which it is known when
// the site shows it again.
func identities(records jsontree.Array) []string {
	digests := make([]string, len(records))
	for i, record := range records {
		sum := sha256.Sum256([]byte(lasting(record)))
		digests[i] = base64.RawStdEncoding.EncodeToString(sum[:9])
	}
	return digests
}

// lasting returns what stays the same in a record from one request to the next.
// Where it has an id, that leaves out the other numbers: ages and view counts.
func lasting(record jsontree.Value) string {
	whole := string(jsontree.Encode(record))
	object, _ := record.(jsontree.Object)
	var ids string
	for _, key := range identifyingKeys {
		id, _ := object.Get(key)
		ids += jsontree.Text(id)
	}
	if ids == "" {
		return whole
	}
	return ids + strings.Join(strings.FieldsFunc(whole, unicode.IsDigit), "")
}

// known returns how many of records were on the first page or the one before.
func (p Position) known(records []string) int {
	earlier := map[string]bool{}
	for _, record := range slices.Concat(p.First, p.Previous) {
		earlier[record] = true
	}
	n := 0
	for _, record := range records {
		if earlier[record] {
			n++
		}
	}
	return n
}
