package reading_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"hash/crc32"
	"io"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page/reading"
)

// A labelled page is a saved one, with what its publishers say that it holds.
type labelled struct {
	Set, File, URL string
	Kind, Text     string
	Next           []string
	Forms          []struct {
		Purpose form.Purpose
		Fields  []string
	}

	dir string
}

// isHeldOut picks the third of the sites that no weight was fitted to.
func (l labelled) isHeldOut() bool {
	return crc32.ChecksumIEEE([]byte(l.address().Host))%3 == 0
}

func (l labelled) address() *url.URL {
	u, err := url.Parse(cmp.Or(l.URL, "https://example.com/"))
	if err != nil {
		panic(err)
	}
	return u
}

func (l labelled) body(t testing.TB) []byte { return unzip(t, filepath.Join(l.dir, l.File)) }

func (l labelled) read(t testing.TB) reading.Reading {
	r, err := reading.ReadAnswer(l.address(), "text/html", l.body(t))
	if err != nil {
		t.Errorf("%s: %v", l.File, err)
	}
	return r
}

func corpus(t testing.TB) string {
	dir := os.Getenv("ITDA_CORPUS")
	if dir == "" {
		t.Skip("set ITDA_CORPUS to a folder with manifest.tsv and labelled/labels.jsonl.gz")
	}
	return dir
}

func labelledSet(t testing.TB, set string) []labelled {
	dir := filepath.Join(corpus(t), "labelled")
	var pages []labelled
	for line := range bytes.Lines(unzip(t, filepath.Join(dir, "labels.jsonl.gz"))) {
		l := labelled{dir: dir}
		if err := json.Unmarshal(line, &l); err != nil {
			t.Fatal(err)
		}
		if l.Set == set {
			pages = append(pages, l)
		}
	}
	return pages
}

func unzip(t testing.TB, path string) []byte {
	zipped, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	r, err := gzip.NewReader(bytes.NewReader(zipped))
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func atLeast(t *testing.T, measure string, got, floor float64) {
	t.Helper()
	t.Logf("%s: %.3f", measure, got)
	if !(got >= floor) { // an empty set gives NaN
		t.Errorf("%s is %.3f, below its floor of %.3f", measure, got, floor)
	}
}

// TestCorpusContent scores the text as WCXB does, by the mean F1 of each page's
// words, and articles also by runs of four words, as article benchmarks do.
func TestCorpusContent(t *testing.T) {
	scores := map[string][]float64{}
	var precisions, recalls []float64
	for _, l := range labelledSet(t, "content") {
		text := plain(l.read(t).Text)
		score := f1(overlap(words(strings.ToLower(text)), words(strings.ToLower(l.Text))))
		if text == "" && l.Text == "" {
			score = 1
		}
		scores["all"] = append(scores["all"], score)
		scores[l.Kind] = append(scores[l.Kind], score)
		if l.isHeldOut() {
			scores["held out"] = append(scores["held out"], score)
		}
		if l.Kind == "article" && text != "" && l.Text != "" {
			precision, recall := overlap(runs(text), runs(l.Text))
			precisions, recalls = append(precisions, precision), append(recalls, recall)
		}
	}
	floors := map[string]float64{
		"all": 0.88, "held out": 0.87, "article": 0.96, "documentation": 0.90, "service": 0.83,
		"forum": 0.80, "listing": 0.75, "collection": 0.70, "product": 0.64,
	}
	for _, group := range slices.Sorted(maps.Keys(scores)) {
		atLeast(t, "word F1, "+group, mean(scores[group]), floors[group])
	}
	atLeast(t, "F1 of four-word runs, article", f1(mean(precisions), mean(recalls)), 0.95)
}

func TestCorpusNextPage(t *testing.T) {
	normal := func(address string) string {
		address, _, _ = strings.Cut(address, "#")
		unescaped, _ := url.PathUnescape(address)
		return cmp.Or(unescaped, address)
	}
	var right, given, wanted float64
	for _, l := range labelledSet(t, "pagers") {
		got := l.read(t).NextPage
		if got != "" {
			given++
		}
		if len(l.Next) > 0 {
			wanted++
		}
		if slices.ContainsFunc(l.Next, func(next string) bool { return normal(next) == normal(got) }) {
			right++
		} else if got != "" || len(l.Next) > 0 {
			t.Logf("%s: got %q, want one of %q", l.File, got, l.Next)
		}
	}
	atLeast(t, "next link F1", f1(right/given, right/wanted), 0.90)
}

func TestCorpusForms(t *testing.T) {
	told := map[form.Purpose][]form.Purpose{} // by label
	for _, l := range labelledSet(t, "forms") {
		forms := l.read(t).Forms
		for _, f := range l.Forms {
			told[f.Purpose] = append(told[f.Purpose], purposeOfLikest(forms, f.Fields))
		}
	}
	share := func(label, purpose form.Purpose) float64 {
		others := slices.DeleteFunc(slices.Clone(told[label]), func(p form.Purpose) bool { return p == purpose })
		return 1 - float64(len(others))/float64(len(told[label]))
	}
	atLeast(t, "searches found", share(form.Search, form.Search), 0.96)
	atLeast(t, "sign-ins found", share(form.SignIn, form.SignIn), 0.98)
	atLeast(t, "changes not taken for searches", 1-share(form.Change, form.Search), 0.99)
}

// purposeOfLikest finds the form that shares most of the names, and at least half.
func purposeOfLikest(forms []reading.Form, names []string) form.Purpose {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	var purpose form.Purpose
	best := 0.0
	for _, f := range forms {
		shared := 0
		for _, field := range f.Fields {
			if slices.Contains(names, field.Name) {
				shared++
			}
		}
		likeness := float64(shared) / float64(len(names)+len(f.Fields)-shared)
		if 2*shared >= len(names) && likeness > best {
			purpose, best = f.Purpose, likeness
		}
	}
	return purpose
}

const linkTarget = `\((?:[^()]|\([^()]*\))*\)`

var (
	imagesAndTargets = regexp.MustCompile(`!\[[^\]]*\]` + linkTarget + `|\]` + linkTarget + `|(?m)^\s*\d+\. `)
	escape           = regexp.MustCompile(`\\([\W_])`)
	word             = regexp.MustCompile(`[\pL\pN_]+`)
)

// plain returns Markdown less its images, link targets, list numbers and escapes.
func plain(markdown string) string {
	return escape.ReplaceAllString(imagesAndTargets.ReplaceAllString(markdown, ""), "$1")
}

func words(s string) []string { return word.FindAllString(s, -1) }

func runs(s string) []string {
	const length = 4
	all := words(s)
	var runs []string
	for i := range max(len(all)-length+1, 1) {
		runs = append(runs, strings.Join(all[i:min(i+length, len(all))], " "))
	}
	return runs
}

func overlap(got, wanted []string) (precision, recall float64) {
	left := map[string]int{}
	for _, s := range wanted {
		left[s]++
	}
	both := 0.0
	for _, s := range got {
		if left[s] > 0 {
			left[s]--
			both++
		}
	}
	return both / float64(max(len(got), 1)), both / float64(max(len(wanted), 1))
}

func f1(precision, recall float64) float64 {
	if precision+recall == 0 {
		return 0
	}
	return 2 * precision * recall / (precision + recall)
}

func mean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

// TestCorpusLists holds that the reading of a list page has its first and last record.
func TestCorpusLists(t *testing.T) {
	dir := corpus(t)
	manifest, err := os.ReadFile(filepath.Join(dir, "manifest.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	listPage := regexp.MustCompile(`(?m)^(pages/\S+)\t.*\tkind=list;.*first=(.*);last=(.*);charset=(\S+)`)
	lists := listPage.FindAllStringSubmatch(string(manifest), -1)
	if len(lists) == 0 {
		t.Fatal("the manifest names no list page")
	}
	for _, list := range lists {
		file, records, charset := list[1], list[2:4], list[4]
		body, err := os.ReadFile(filepath.Join(dir, file))
		if err != nil {
			t.Fatal(err)
		}
		r, _ := reading.ReadAnswer(labelled{}.address(), "text/html; charset="+charset, body)
		for _, record := range records {
			if !strings.Contains(strings.Join(words(plain(r.Text)), " "), strings.Join(words(record), " ")) {
				t.Errorf("%s: the record %q is missing", file, record)
			}
		}
	}
}
