package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers are the product's packages, from the top. One may import those that come after it, and its own subpackages.
var layers = strings.Fields(`
	cli server console
	demo report health app bundle
	schedule agent guide batch compile routine
	engine
	record gui system mcpclient
	locate verify
	queue webhook approval commit ledger replay journal gate vocab scene model
	poll action
	autostart secret config desktop ocr match outline stitch rows sheet numfmt charset notation shell proc disk raster textmetric theme markup proxy lang diag deadline`)

// aids are for tests and developers. They may import anything, and the product imports none of them.
var aids = strings.Fields("testbed e2e release")

// positions turns a position in any of the sources into a file and a line.
var positions = token.NewFileSet()

// sources calls visit for each file of the product, for every system, with its package's folder under internal.
func sources(t *testing.T, visit func(folder, name string, file *ast.File)) {
	t.Helper()
	const root = "../../internal"
	err := filepath.WalkDir(root, func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		folder := strings.TrimPrefix(path.Dir(filepath.ToSlash(name)), root+"/")
		file, err := parser.ParseFile(positions, name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err == nil && !slices.Contains(aids, top(folder)) {
			visit(folder, name, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func top(folder string) string {
	first, _, _ := strings.Cut(folder, "/")
	return first
}

func TestImportsPointDown(t *testing.T) {
	sources(t, func(folder, name string, file *ast.File) {
		from := slices.Index(layers, top(folder))
		if from < 0 {
			t.Errorf("%s has no place in the layers", folder)
		}
		for _, spec := range file.Imports {
			target, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "deskbot/internal/")
			if ours && (slices.Index(layers, top(target)) < from || folder == "agent" && target == "routine") {
				t.Errorf("%s imports %s", name, target)
			}
		}
	})
}

// Input is sent by the tools of gui alone, and a tool's step is performed by the engine alone.
func TestInputReachesABackEndOnlyThroughTheEngine(t *testing.T) {
	callers := map[string][]string{
		"Input":  {"gui", "desktop", "health"},                                           // which asks whether input is possible
		"Invoke": {"gui", "desktop", "health"}, "SetValue": {"gui", "desktop", "health"}, // whose self-test works its own form
		"RequestClose": {"gui", "desktop"}, "Launch": {"gui", "desktop"}, "Perform": {"engine"},
	}
	sources(t, func(folder, name string, file *ast.File) {
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok {
				continue
			}
			method, ok := call.Fun.(*ast.SelectorExpr)
			if ok && callers[method.Sel.Name] != nil && !slices.Contains(callers[method.Sel.Name], top(folder)) {
				t.Errorf("%s calls %s", name, method.Sel.Name)
			}
		}
	})
}

// A client that goes round package proxy works in tests, and fails in an office.
func TestEveryHTTPClientTakesTheProxy(t *testing.T) {
	direct := strings.Fields("DefaultClient DefaultTransport ProxyFromEnvironment Get Post PostForm Head")
	isHTTP := func(e ast.Node, names ...string) bool {
		selector, ok := e.(*ast.SelectorExpr)
		return ok && types.ExprString(selector.X) == "http" && slices.Contains(names, selector.Sel.Name)
	}
	sources(t, func(folder, _ string, file *ast.File) {
		ast.Inspect(file, func(node ast.Node) bool {
			if call, ok := node.(*ast.CallExpr); folder == "proxy" || ok && types.ExprString(call.Fun) == "proxy.Through" {
				return false
			}
			literal, ok := node.(*ast.CompositeLit)
			hasTransport := ok && slices.ContainsFunc(literal.Elts, func(e ast.Expr) bool {
				pair, ok := e.(*ast.KeyValueExpr)
				return ok && types.ExprString(pair.Key) == "Transport"
			})
			if isHTTP(node, direct...) || ok && isHTTP(literal.Type, "Transport", "Client") && !hasTransport {
				t.Errorf("%s goes round the proxy", positions.Position(node.Pos()))
			}
			return true
		})
	})
}
