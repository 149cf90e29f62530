package cli

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// eachSource visits every Go file of the project, by its path from the root.
func eachSource(t *testing.T, visit func(path string, file *ast.File)) {
	t.Helper()
	for _, module := range groups(`\./(\w+)`, readText(t, "../go.work")) {
		err := filepath.WalkDir(filepath.Join("..", module), func(path string, _ os.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			if err == nil {
				visit(strings.TrimPrefix(filepath.ToSlash(path), "../"), file)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

// TestFloors holds the modules to the table in docs/architecture.md.
func TestFloors(t *testing.T) {
	floors := map[string]string{}
	tableRow := regexp.MustCompile("(?m)^\\|(\\d)\\|`(\\w+)`")
	for _, row := range tableRow.FindAllStringSubmatch(readText(t, "../docs/architecture.md"), -1) {
		floors[row[2]] = row[1]
	}
	eachSource(t, func(path string, file *ast.File) {
		module, _, _ := strings.Cut(path, "/")
		if floors[module] == "" {
			t.Fatalf("the table lacks %s", module)
		}
		for _, imported := range file.Imports {
			for _, other := range groups(`^"github.com/itda-go/itda/(\w+)`, imported.Path.Value) {
				if other != module && floors[other] >= floors[module] || module == "runtime" && other == "kb" {
					t.Errorf("%s imports %s", path, other)
				}
			}
		}
	})
}

// TestOneHome catches a second answer to two questions that invite one: how a
// page is parsed, and how a command or a tool is spelled.
func TestOneHome(t *testing.T) {
	spelled := regexp.MustCompile("(^\"|`|run )itda (login|logout|check|refresh|setup|approve|resume|doctor|allow|add|" +
		"record|ls|describe|call|remove|spec|draft|fsck|audit|extend|read|ui)\\b|itda_(call|check|login|manage|prepare|search|setup|sites)")
	eachSource(t, func(path string, file *ast.File) {
		if strings.HasSuffix(path, "_test.go") {
			return
		}
		isInterface := strings.HasPrefix(path, "cli/") || strings.HasPrefix(path, "mcp/")
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.BasicLit:
				if !isInterface && spelled.MatchString(n.Value) {
					t.Errorf("%s spells %s; use package remedy", path, n.Value)
				}
			case *ast.SelectorExpr:
				from, _ := n.X.(*ast.Ident)
				parses := strings.HasPrefix(n.Sel.Name, "Parse") || n.Sel.Name == "NewTokenizer"
				if parses && from != nil && from.Name == "html" && !strings.HasPrefix(path, "types/page/") {
					t.Errorf("%s parses HTML; use package page", path)
				}
			}
		}
	})
}
