package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v3"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// pages returns the text of each Markdown file by its path.
func pages(t *testing.T) map[string]string {
	all := map[string]string{}
	for _, pattern := range []string{"../*.md", "../docs/*.md", "../docs/skills/*/*.md"} {
		paths, _ := filepath.Glob(pattern)
		if len(paths) == 0 {
			t.Fatalf("nothing matches %s", pattern)
		}
		for _, path := range paths {
			all[path] = readText(t, path)
		}
	}
	return all
}

func groups(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func TestDefinitionsInTheDocsLoad(t *testing.T) {
	for path, page := range pages(t) {
		for _, block := range groups("(?s)```yaml\n(.*?)```", page) {
			if !strings.Contains(block, "site:") {
				block = "site: {name: example, base_url: 'https://example.com'}\n" + block
			}
			if _, err := policy.Load([]byte(block)); err != nil {
				t.Errorf("%s: %v in\n%s", path, err, block)
			}
		}
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	all := pages(t)
	for path, page := range all {
		for _, link := range groups(`\]\(([^):]+)\)`, page) {
			file, anchor, _ := strings.Cut(link, "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			names := func(heading string) bool {
				return strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading), ""), " ", "-") == anchor
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.ContainsFunc(groups(`(?m)^#+ (.*)`, all[target]), names) {
				t.Errorf("%s: %s leads nowhere", path, link)
			}
		}
		if name := filepath.Base(path); filepath.Dir(path) == filepath.Join("..", "docs") && !strings.Contains(all[filepath.Join("..", "README.md")], "(docs/"+name) {
			t.Errorf("the README does not list %s", name)
		}
	}
}

// misuse returns the word of an itda command line that the program does not know.
func misuse(line string) string {
	c, words := newApp(System{}).command(), strings.Fields(line)
	if len(words) > 0 && strings.ContainsAny(words[0], ".:/<") {
		words = append([]string{"setup"}, words...)
	}
	var flags []cli.Flag // a command also takes those of the ones above it
	for ; len(words) > 0 && c.Command(words[0]) != nil; words = words[1:] {
		c = c.Command(words[0])
		flags = append(flags, c.Flags...)
	}
	for i, word := range words {
		name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
		known := func(f cli.Flag) bool { return slices.Contains(f.Names(), name) }
		switch isOption := strings.HasPrefix(word, "-") && name != ""; {
		case c.SkipFlagParsing, word == "completion":
			return ""
		case isOption && name != "help" && name != "version" && !slices.ContainsFunc(flags, known), !isOption && i == 0 && c.ArgsUsage == "":
			return word
		}
	}
	return ""
}

const commandLine = `(?:^|\$ |[|&(] *|\w=\S+ )itda ((?:<[^>]*>|[^#|>&)])*)`

func TestCommandsInTheDocsExist(t *testing.T) {
	if misuse("mcp instal cursor") != "instal" || misuse("audit --verfy") != "--verfy" {
		t.Fatal("a slip goes unnoticed")
	}
	makefile := readText(t, "../Makefile")
	for path, page := range pages(t) {
		code := groups("`([^`\n]+)`", page)
		for _, block := range groups("(?s)```(?:sh|console)\n(.*?)```", page) {
			code = append(code, strings.Split(block, "\n")...)
		}
		for _, line := range code {
			for _, command := range groups(commandLine, line) {
				if word := misuse(command); word != "" {
					t.Errorf("%s: %q in: %s", path, word, line)
				}
			}
			for _, target := range groups(`^make ([\w-]+)`, line) {
				if !strings.Contains(makefile, "\n"+target+":") {
					t.Errorf("%s: there is no make %s", path, target)
				}
			}
		}
	}
}

func TestEveryCommandHasAnExampleAndIsDocumented(t *testing.T) {
	page := readText(t, "../docs/commands.md")
	var walk func(name string, c *cli.Command)
	walk = func(name string, c *cli.Command) {
		for _, sub := range c.Commands {
			name := name + " " + sub.Name
			if !strings.Contains(sub.Description, name) || !strings.Contains(page, "`"+name) {
				t.Errorf("%s lacks an example, or its row in commands.md", name)
			}
			for line := range strings.Lines(sub.Description) {
				for _, command := range groups(commandLine, strings.TrimSpace(line)) {
					if word := misuse(command); word != "" {
						t.Errorf("%s: %q in: %s", name, word, line)
					}
				}
			}
			walk(name, sub)
		}
	}
	walk("itda", newApp(System{}).command())
}

func TestEveryCodeAndKeyIsDocumented(t *testing.T) {
	commands := readText(t, "../docs/commands.md")
	for _, code := range groups(`Code = "(\w+)"`, readText(t, "../types/code.go")) {
		if !strings.Contains(commands, "`"+code+"`") {
			t.Errorf("commands.md lacks %s", code)
		}
	}
	definitions := ""
	for _, part := range []string{"", "-answers", "-changes"} {
		definitions += readText(t, "../docs/definitions"+part+".md")
	}
	jsontree.Walk(spec.Schema(), func(key string, v jsontree.Value) {
		if properties, _ := v.(jsontree.Object); key == "properties" {
			for _, name := range properties.Keys() {
				if !regexp.MustCompile("[`. {]" + name + "[`.:*,]").MatchString(definitions) {
					t.Errorf("the pages on definitions lack %s", name)
				}
			}
		}
	})
}
