package mcp_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/mcp"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// A job is a request and the steps that it needs, each as the routes that would do.
type job struct {
	Query string
	Steps []string `json:"solution"`
}

// The floors count the jobs with all their steps in the first five and the first ten.
func TestCorpusSearch(t *testing.T) {
	for _, list := range []struct {
		document, jobs string
		inFive, inTen  int
	}{
		{"search/spotify-openapi.json", "search/spotify-requests.json", 33, 44},
		{"openapi/discourse.yaml", "discourse.tsv", 16, 16},
		{"openapi/github.json", "github.tsv", 18, 18},
		{"openapi/asana.yaml", "asana.tsv", 27, 34}, // never tune with this one: it is the fair measure
	} {
		t.Run(filepath.Base(list.jobs), func(t *testing.T) {
			r := newRig(t)
			site := r.addDocument(filepath.Join(corpusDir(t), list.document))
			a := r.connect(mcp.Options{Mode: mcp.Catalog}, nil)
			jobs := readJobs(t, list.jobs)
			inFive, inTen := 0, 0
			for _, j := range jobs {
				routes := a.routesFound(site, j.Query)
				if j.isWithin(routes, 5) {
					inFive++
				}
				if j.isWithin(routes, 10) {
					inTen++
				}
			}
			t.Logf("of %d requests, %d in the first five and %d in the first ten", len(jobs), inFive, inTen)
			if inFive < list.inFive || inTen < list.inTen {
				t.Errorf("want at least %d and %d", list.inFive, list.inTen)
			}
		})
	}
}

func (j job) isWithin(routes []string, first int) bool {
	routes = routes[:min(len(routes), first)]
	isFound := func(route string) bool { return slices.Contains(routes, route) }
	return !slices.ContainsFunc(j.Steps, func(step string) bool {
		return !slices.ContainsFunc(strings.Split(step, " | "), isFound)
	})
}

func (a agent) routesFound(site *spec.Spec, query string) (routes []string) {
	args, _ := json.Marshal(map[string]string{"query": query})
	for _, action := range jsontree.FindAll(a.call("itda_search", string(args), types.OK).envelope, "/actions/*/action") {
		op := site.Operation(strings.TrimPrefix(jsontree.Text(action), "corpus."))
		routes = append(routes, op.Method+" "+op.Path)
	}
	return routes
}

func readJobs(t *testing.T, name string) (jobs []job) {
	file := filepath.Join("testdata", "search", name)
	if filepath.Ext(name) == ".json" {
		file = filepath.Join(corpusDir(t), name)
	}
	written, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if filepath.Ext(name) == ".json" {
		if err := json.Unmarshal(written, &jobs); err != nil {
			t.Fatal(err)
		}
		return jobs
	}
	for line := range strings.Lines(string(written)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		jobs = append(jobs, job{fields[0], fields[1:]})
	}
	return jobs
}

func corpusDir(t testing.TB) string {
	dir := os.Getenv("ITDA_CORPUS")
	if dir == "" {
		t.Skip("set ITDA_CORPUS to a folder that has openapi/ and search/")
	}
	return dir
}

// addDocument installs an OpenAPI document as the site "corpus".
func (r *rig) addDocument(file string) *spec.Spec {
	options := setup.DraftOptions{Name: "corpus", BaseURL: r.host(http.NotFoundHandler())}
	d, err := r.DraftOpenAPI(r.t.Context(), file, options, nobody{})
	r.must(err)
	r.must(os.MkdirAll(r.Sites().Dir("corpus"), 0o700))
	r.must(os.WriteFile(filepath.Join(r.Sites().Dir("corpus"), "spec.yaml"), d.YAML, 0o600))
	return d.Spec
}
