package webpage_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/tabwriter"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
)

// TestCorpus drafts each page that a corpus's manifest.tsv lists, and runs the
// draft's first action on it. A list is right if its count is within a tenth of
// the label's and it has the first and last record; another page, if its title
// comes out in the right characters. Each page is also tried bare, without its
// classes and ids, to show how much the structure alone gives.
func TestCorpus(t *testing.T) {
	dir := os.Getenv("ITDA_CORPUS")
	if dir == "" {
		t.Skip("set ITDA_CORPUS to a folder with a manifest.tsv")
	}
	manifest, err := os.ReadFile(filepath.Join(dir, "manifest.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	var rows bytes.Buffer
	fmt.Fprintln(&rows, "page\tkind\tlabelled\tfound\tright\tright bare\trecords")
	names := regexp.MustCompile(`(?i)\s(class|id|itemprop|role)=("[^"]*"|'[^']*')`)
	total, right := map[string]int{}, map[string]int{}
	for line := range strings.Lines(string(manifest)) {
		columns := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if !strings.HasPrefix(columns[0], "pages/") {
			continue
		}
		label := map[string]string{}
		for pair := range strings.SplitSeq(columns[len(columns)-1], ";") {
			key, value, _ := strings.Cut(pair, "=")
			label[key] = value
		}
		body, err := os.ReadFile(filepath.Join(dir, columns[0]))
		if err != nil {
			t.Fatal(err)
		}
		found, selector, ok := scorePage(body, label)
		if total[label["kind"]]++; ok {
			right[label["kind"]]++
		}
		_, _, okBare := scorePage(names.ReplaceAll(body, nil), label)
		if okBare && label["kind"] == "list" {
			right["bare"]++
		}
		fmt.Fprintf(&rows, "%s\t%s\t%s\t%d\t%v\t%v\t%s\n", filepath.Base(columns[0]), label["kind"], label["records"], found, ok, okBare, selector)
	}
	fmt.Fprintf(&rows, "lists right: %d of %d (bare: %d); other pages right: %d of %d\n", right["list"], total["list"], right["bare"], right["detail"], total["detail"])
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	if _, err := rows.WriteTo(table); err != nil || table.Flush() != nil {
		t.Fatal(err)
	}
	if right["list"] < total["list"] || right["detail"] < total["detail"] || 10*right["bare"] < 9*total["list"] {
		t.Error("want every page right, and 9 in 10 lists when bare")
	}
}

func scorePage(body []byte, label map[string]string) (found int, selector string, ok bool) {
	u := &url.URL{Scheme: "https", Host: "example.com", Path: "/page"}
	a := extract.New(u, http.Header{"Content-Type": {"text/html; charset=" + label["charset"]}}, body)
	d, err := webpage.Draft([]*extract.Answer{a}, draft.Options{})
	if err == nil {
		_, err = d.Finish()
	}
	if err != nil {
		return 0, err.Error(), false
	}
	op := d.Spec.Operations[0]
	data, err := a.Data(extract.Want{Response: op.Response, Model: d.Spec.Model(op.Model)})
	if err != nil {
		return 0, err.Error(), false
	}
	records, _, _ := shape.Records(data)
	if op.Format() == spec.FormatHTML && op.Response.HTML != nil {
		selector = op.Response.HTML.Items
	}
	if label["kind"] != "list" {
		title, _ := a.Value(nil, "css:title")
		return len(records), selector, strings.Contains(title, label["title"])
	}
	has := func(words string) bool {
		return slices.ContainsFunc(jsontree.FindAll(records, "/*"), func(record jsontree.Value) bool {
			fields, _ := record.(jsontree.Object)
			return slices.ContainsFunc(fields, func(m jsontree.Member) bool { return strings.Contains(jsontree.Text(m.Value), words) })
		})
	}
	want, _ := strconv.Atoi(label["records"])
	return len(records), selector, 10*max(len(records)-want, want-len(records)) <= want && has(label["first"]) && has(label["last"])
}
