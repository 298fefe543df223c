package java

// Lombok's processor is never run, since that would run a project's plug-ins. Instead the
// server is shown the members that it would generate, just before each class's closing brace.

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

func usesLombok(text string) bool { return strings.Contains(text, "lombok.") }

// A bean is a class while its members are generated.
type bean struct {
	reader
	class    *syntax.Found
	declared []string // the names of its own methods
	members  strings.Builder
}

// A property is one of a bean's fields that is not static.
type property struct {
	declaration tree.Node
	name, typ   string
	isSet       bool // where it is declared
}

func (r reader) generateMembers(class *syntax.Found) {
	b := &bean{reader: r, class: class}
	var properties []property
	for member := range class.Node.Field("body").All() {
		if member.Within("class_body", "enum_body") != class.Node.Field("body") {
			continue
		}
		field := member.Parent()
		if member.Is("variable_declarator") && field.Is("field_declaration") && !says(field, "static") {
			typ := strings.Join(strings.Fields(field.Field("type").Text()), " ")
			name, hasValue := member.Field("name").Text(), member.Field("value").Exists()
			properties = append(properties, property{field, name, typ, hasValue})
		} else if member.Is("method_declaration") {
			b.declared = append(b.declared, member.Field("name").Text())
		}
	}
	for _, p := range properties {
		b.addAccessors(p)
	}
	b.addConstructors(properties)
	if b.has("Builder", "SuperBuilder") {
		b.addBuilder(properties)
	}
	if b.members.Len() > 0 && class.Node.Field("body").Exists() {
		r.Generated[class.Node.Field("body").End()-len("}")] = ";" + b.members.String()
	}
}

func (b *bean) has(annotations ...string) bool { return isAnnotated(b.class.Node, annotations...) }

// bind makes a generated name stand for a field.
func (b *bean) bind(name string, p property, access index.UseKind) {
	b.Bindings = append(b.Bindings, syntax.Binding{
		Name:     name,
		Original: b.class.FullName() + "." + p.name,
		Access:   access,
	})
}

func (b *bean) add(result, name, parameters string) {
	b.members.WriteString("public " + result + " " + name + "(" + parameters + "){throw null;}")
}

func (b *bean) addAccessors(p property) {
	accessor := func(result, name, parameters string, access index.UseKind, annotations ...string) {
		if (b.has(annotations...) || isAnnotated(p.declaration, annotations...)) && !slices.Contains(b.declared, name) {
			b.add(result, name, parameters)
			b.bind(name, p, access)
		}
	}
	stem := strings.ToUpper(p.name[:1]) + p.name[1:]
	verb := "get"
	if p.typ == "boolean" {
		verb = "is"
		if strings.HasPrefix(p.name, "is") && syntax.IsCapitalized(p.name[len("is"):]) {
			stem = p.name[len("is"):]
		}
	}
	getter, setter, chained := verb+stem, "set"+stem, "void"
	if b.has("Accessors") {
		chained = b.class.Name
		if strings.Contains(b.class.Node.Part("modifiers").Text(), "fluent") {
			getter, setter = p.name, p.name
		}
	}
	accessor(p.typ, getter, "", index.Read, "Getter", "Data", "Value")
	accessor(chained, setter, p.typ+" v", index.Write, "Setter", "Data")
	accessor(b.class.Name, "with"+stem, p.typ+" v", index.Write, "With")
}

func (b *bean) addConstructors(properties []property) {
	var all, required []string
	for _, p := range properties {
		isFinal := says(p.declaration, "final") || b.has("Value")
		if !isFinal || !p.isSet {
			all = append(all, p.typ+" "+p.name)
		}
		if (isFinal || isAnnotated(p.declaration, "NonNull")) && !p.isSet {
			required = append(required, p.typ+" "+p.name)
		}
	}
	var lists []string
	if b.has("AllArgsConstructor", "Value") {
		lists = append(lists, strings.Join(all, ","))
	}
	hasConstructor := b.class.Node.Field("body").Part("constructor_declaration").Exists()
	if b.has("RequiredArgsConstructor") || b.has("Data") && !hasConstructor {
		lists = append(lists, strings.Join(required, ","))
	}
	if b.has("NoArgsConstructor") {
		lists = append(lists, "")
	}
	for _, parameters := range slices.Compact(slices.Sorted(slices.Values(lists))) {
		b.add("", b.class.Name, parameters)
	}
}

func (b *bean) addBuilder(properties []property) {
	builder := b.class.Name + "Builder"
	b.add("static "+builder, "builder", "")
	b.add(builder, "toBuilder", "")
	b.members.WriteString("public static class " + builder + "{")
	for _, p := range properties {
		b.add(builder, p.name, p.typ+" v")
		b.bind(p.name, p, index.Write)
	}
	b.add(b.class.Name, "build", "")
	b.members.WriteString("}")
}
