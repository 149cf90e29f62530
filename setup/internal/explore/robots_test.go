package explore

import (
	"net/http"
	"testing"
)

func TestALineThatCannotBeReadCostsNoRule(t *testing.T) {
	const rules = "User-agent: *\nDisallow: /private\n"
	for name, file := range map[string]string{
		"clean":                 rules,
		"a delay for nobody":    "Crawl-delay: 10\n" + rules,
		"a delay with its unit": rules + "Crawl-delay: 10s\n",
		"a rule for nobody":     "Disallow: /public\n" + rules,
		"BOM, CRLF and spaces":  "\ufeffUSER-AGENT : *\r\n\r\n disallow:\t/private # ours\r\n",
		"another agent's ban":   "User-agent: itda\nDisallow: /private\nUser-agent: *\nDisallow: /\n",
		"a group with no rule":  "User-agent: *\nCrawl-delay: 5\nUser-agent: other\nDisallow: /\n" + rules,
		"an empty rule":         "User-agent: *\nDisallow:\nUser-agent: other\nDisallow: /\n" + rules,
	} {
		parsed := parseRobots(http.StatusOK, []byte(file))
		if parsed == nil || parsed.TestAgent("/private", robotsName) || !parsed.TestAgent("/public", robotsName) {
			t.Errorf("%s: want only /private disallowed", name)
		}
	}
}

func FuzzRobots(f *testing.F) {
	f.Add([]byte("User-agent: *\r\nDisallow: /a*b$\nAllow: /a/\nCrawl-delay: 1.5\nSitemap: /map.xml # all"))
	f.Fuzz(func(t *testing.T, file []byte) {
		parsed := parseRobots(http.StatusOK, file)
		if parsed == nil {
			t.Fatal("all its rules were dropped")
		}
		parsed.TestAgent("/a/b", robotsName)
	})
}
