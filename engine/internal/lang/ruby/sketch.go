package ruby

// This file holds what resolves names where there is no server.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
)

type sketcher struct {
	*syntax.Sketcher
	file      *reader
	variables map[string]*sketch.Term // what is assigned to each instance variable, by its class and name
}

func (r *reader) sketch() {
	s := sketcher{r.StartSketch(), r, map[string]*sketch.Term{}}
	s.SeesMembers = true
	s.IsDynamic = true
	s.Top.IsShared = true
	s.Special = s.special
	for name, side := range r.sides {
		s.Symbols[name].Side = side
	}
	for target := range r.Tree.Captured("write") {
		if target.Is("instance_variable") {
			values := s.variable(target).Of
			values.Args = append(values.Args, s.Term(target.Parent().Field("right")))
		}
	}
	for _, m := range r.Mentions {
		switch n := r.Tree.At(m.Offset); {
		case m.Place == syntax.Module:
			s.Terms[m.Offset] = &sketch.Term{Op: sketch.Module, Name: m.Name}
			if n.Within("call").Field("method").Says("require_relative") {
				s.Terms[m.Offset].Name = "./" + m.Name
			}
		case n.Is("super"):
			s.Terms[m.Offset] = s.superAt(n).Dot(m.Name)
		case n.Is("instance_variable"):
			s.Terms[m.Offset] = s.selfAt(n).Dot(m.Name)
		case n.Is("simple_symbol") && namesOwnMethod(n):
			s.Terms[m.Offset] = s.Own(sketch.Self, n).Dot(m.Name)
		case n.Says("new") && m.Place == syntax.Member: // the constant before it is what calls the constructor
			s.Terms[m.Offset] = s.Term(n.Parent().Field("receiver")).Dot(m.Name)
		case n.Says("new") && m.Scope.InFile:
			s.Terms[m.Offset] = s.classOfSelf(n)
		}
	}
	s.Finish()
	s.addAssociations()
	for _, symbol := range s.Symbols { // the module that is included last comes first, and the superclass last
		slices.Reverse(symbol.Bases)
	}
}

func (s sketcher) special(n tree.Node) *sketch.Term {
	switch {
	case n.Is("self"):
		return s.selfAt(n)
	case n.Is("instance_variable"):
		return s.variable(n)
	case n.Is("call") && n.Says("self.class"):
		return s.Own(sketch.OwnType, n)
	case n.Is("scope_resolution") && !n.Field("scope").Exists():
		return s.Term(n.Field("name"))
	case n.Is("constant") && n.Previous().Is("::") && !n.Has("member"):
		return sketch.Root(n.Text())
	case !n.Is("identifier", "hash_key_symbol") || n.Has("member") || n.Has("key"),
		s.IsLocal(n) && n.Role() != "method":
		return nil
	case n.Says("described_class"):
		return s.described(n)
	case n.Says("new") && n.Role() == "method":
		return s.classOfSelf(n)
	case n.Says("new"):
		return &sketch.Term{Op: sketch.Instance, Of: s.classOfSelf(n)}
	case s.file.lets[n.Text()] || s.IsApart(n):
		return syntax.Unknown(n.Text())
	}
	return &sketch.Term{Op: sketch.Free, Name: n.Text(), Scope: s.Top, Of: s.selfAt(n)}
}

// isInstance reports whether self is a value at a node, and not a class. It reports false for
// ok in a block of a class's body, which may be run on either.
func isInstance(n tree.Node) (is, ok bool) {
	holder := n.Within("method", "singleton_method", "class", "module")
	if holder.Is("method") {
		return sideOf(holder) != sketch.OnType, true
	}
	block := n.Within("block", "do_block")
	return false, holder.Is("singleton_method") || !holder.Holds(block)
}

// selfAt returns the term for self.
func (s sketcher) selfAt(n tree.Node) *sketch.Term {
	var self *sketch.Term
	switch is, ok := isInstance(n); {
	case !ok:
	case is:
		self = s.Own(sketch.Self, n)
	default:
		self = s.Own(sketch.OwnType, n)
	}
	return cmp.Or(self, syntax.Unknown("self"))
}

// classOfSelf returns the term for self, if that is a class.
func (s sketcher) classOfSelf(n tree.Node) *sketch.Term {
	if self := s.selfAt(n); self.Op == sketch.OwnType {
		return self
	}
	return syntax.Unknown("self")
}

func (s sketcher) superAt(n tree.Node) *sketch.Term {
	if is, _ := isInstance(n); !is {
		return nil
	}
	return s.Own(sketch.Super, n)
}

// variable returns the term for an instance variable, which holds all that this file gives it.
func (s sketcher) variable(n tree.Node) *sketch.Term {
	name := syntax.Join(s.file.classAt(n), n.Text())
	if s.variables[name] == nil {
		s.variables[name] = &sketch.Term{Op: sketch.Variable, Of: &sketch.Term{Op: sketch.Either}}
	}
	return s.variables[name]
}

// described returns the term for the class that the nearest "describe" names.
func (s sketcher) described(n tree.Node) *sketch.Term {
	for call := n.Within("call"); call.Exists(); call = call.Within("call") {
		subject := call.Field("arguments").Child(0)
		if call.Field("method").Says("describe") && subject.Is("constant", "scope_resolution") {
			return s.Term(subject)
		}
	}
	return syntax.Unknown(n.Text())
}

// scopeRules is [lang.Resolving.Rules]. Every constant is in reach once its file is loaded, whether
// by require or by Rails, so a file is hidden only from those that never load it.
func scopeRules(tree analysis.Tree, _ program.Project) *sketch.Rules {
	paths := tree.Paths()
	has := func(file string) bool { _, ok := slices.BinarySearch(paths, file); return ok }
	applications := map[string]string{} // by the path of a file in one
	var libraries []string
	for _, file := range paths {
		if !info.Owns(file) {
			continue
		}
		for dir := range lang.Upward(path.Dir(file)) {
			if applications[file] == "" && has(path.Join(dir, "config/application.rb")) {
				applications[file] = dir
			}
			if path.Base(dir) == "lib" && !slices.Contains(libraries, dir) {
				libraries = append(libraries, dir)
			}
		}
	}
	return &sketch.Rules{
		Queries: activeRecord,
		Sees: func(from, to string) bool {
			isTest := strings.HasSuffix(to, "_spec.rb") || strings.HasSuffix(to, "_test.rb")
			isAlone := isTest || strings.Contains(to, "db/migrate/")
			isForeign := applications[to] != "" && applications[from] != "" && applications[to] != applications[from]
			return from == to || !isAlone && !isForeign && (info.IsTest(from) || !info.IsTest(to))
		},
		Module: func(from, name string) (string, bool) {
			roots := []string{path.Dir(from)}
			if !strings.HasPrefix(name, ".") {
				roots = slices.Concat(slices.DeleteFunc(slices.Collect(lang.Upward(roots[0])), isNoLoadPath), libraries)
			}
			for _, root := range roots {
				if file := path.Join(root, strings.TrimSuffix(name, ".rb")+".rb"); has(file) {
					return file, false
				}
			}
			return "", false
		},
	}
}

func isNoLoadPath(dir string) bool {
	return !slices.Contains([]string{"lib", "spec", "test"}, path.Base(dir))
}
