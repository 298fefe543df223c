// This program answers ripple's questions with the JDK's own compiler. It is run from source, on
// JDK 17 or later, and so is one file:
//
//     java RippleJavac.java ROOT LIBRARIES
//
// It speaks JSON-RPC in the frames of LSP; javac.go has the other side. The source is only attributed:
// no class file is written, and no annotation processor or plug-in is loaded.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import com.sun.tools.javac.api.JavacTaskImpl;
import com.sun.tools.javac.api.JavacTool;
import com.sun.tools.javac.tree.JCTree;
import java.io.*;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.stream.Stream;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.lang.model.util.Elements;
import javax.tools.*;

public class RippleJavac {
    private final Path root;
    private final StandardJavaFileManager libraries;
    private Project project;
    private Compilation compilation;
    private Object edition;

    private RippleJavac(Path root, String libraryList) throws IOException {
        this.root = root;
        List<Path> jars = new ArrayList<>();
        for (String line : Files.readAllLines(root.resolve(libraryList))) {
            if (isJar(Path.of(line))) {
                jars.add(Path.of(line));
            }
        }
        libraries = JavacTool.create().getStandardFileManager(null, null, StandardCharsets.UTF_8);
        libraries.setLocationFromPaths(StandardLocation.CLASS_PATH, jars);
        libraries.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
        libraries.setLocationFromPaths(StandardLocation.ANNOTATION_PROCESSOR_PATH, List.of());
    }

    /** One damaged jar, such as a pointer of Git LFS, would keep javac from reading any package. */
    private static boolean isJar(Path file) {
        try (var jar = new java.util.zip.ZipFile(file.toFile())) {
            return jar.size() > 0;
        } catch (IOException damaged) {
            return false;
        }
    }

    public static void main(String[] args) throws IOException {
        Wire wire = new Wire(System.in, System.out);
        System.setOut(System.err);
        RippleJavac server = new RippleJavac(Path.of(args[0]), args[1]);
        for (Map<?, ?> request = wire.read(); request != null; request = wire.read()) {
            Object id = request.get("id");
            if (id == null) {
                continue;
            }
            try {
                Object result = server.answer((String) request.get("method"), (Map<?, ?>) request.get("params"));
                wire.write(Map.of("id", id, "result", result));
            } catch (RuntimeException | AssertionError | StackOverflowError crash) {
                server.compilation = null; // its state is unknown
                wire.write(Map.of("id", id, "error", Map.of("code", -32603, "message", crash.toString())));
            }
        }
    }

    private Object answer(String method, Map<?, ?> params) throws IOException {
        if (!params.get("edition").equals(edition)) {
            edition = params.get("edition");
            project = new Project(root);
            compilation = null;
        }
        Source source = project.sourceAt((String) params.get("file"));
        if (method.equals("errors")) {
            // Alone, since javac reports some errors only once in a compilation.
            return new Compilation(project, libraries, source).errors();
        }
        if (compilation == null || !compilation.attribute(source)) {
            compilation = new Compilation(project, libraries, source);
        }
        return compilation.locate(source, (List<?>) params.get("positions"), method.equals("types"));
    }

    /** A Source is one file, with what can be told of it before it is parsed. */
    static final class Source {
        final Path path;
        final String text;
        final List<String> classes = new ArrayList<>(); // the qualified names of the top-level ones
        String packageName = "";
        private int[] lineStarts;

        Source(Path path) throws IOException {
            this.path = path;
            text = new String(Files.readAllBytes(path), StandardCharsets.UTF_8);
            findClasses();
        }

        /** Reads the words outside all brackets, as neither a class nor a package need be named as its file is. */
        private void findClasses() {
            int depth = 0;
            String before = "";
            for (int at = 0, end; at < text.length(); at = end) {
                end = endOfToken(at);
                char first = text.charAt(at);
                if (first == '{' || first == '(') {
                    depth++;
                } else if (first == '}' || first == ')') {
                    depth = Math.max(depth - 1, 0);
                } else if (first == ';') {
                    before = "";
                } else if (depth == 0 && Character.isJavaIdentifierStart(first)) {
                    String word = text.substring(at, end);
                    switch (before) {
                        case "package" -> packageName = qualified(word);
                        case "import" -> { }
                        case "class", "interface", "enum", "record" -> {
                            classes.add(qualified(word));
                            before = "";
                        }
                        default -> before = word;
                    }
                }
            }
        }

        private String qualified(String name) {
            return packageName.isEmpty() ? name : packageName.concat(".").concat(name);
        }

        private int endOfToken(int at) {
            char first = text.charAt(at);
            int end = at + 1;
            if (Character.isJavaIdentifierPart(first)) {
                while (end < text.length() && Character.isJavaIdentifierPart(text.charAt(end))) {
                    end++;
                }
            } else if (first == '"' || first == '\'') {
                String quote = text.startsWith("\"\"\"", at) ? "\"\"\"" : String.valueOf(first);
                end = at + quote.length();
                while (end < text.length() && !text.startsWith(quote, end)) {
                    end += text.charAt(end) == '\\' ? 2 : 1;
                }
                end += quote.length();
            } else if (first == '/' && (text.startsWith("//", at) || text.startsWith("/*", at))) {
                String close = text.charAt(end) == '/' ? "\n" : "*/";
                int closed = text.indexOf(close, at + 2);
                end = closed < 0 ? text.length() : closed + close.length();
            }
            return end;
        }

        /** Returns the folder that its package starts from. */
        Path sourceRoot() {
            Path folder = path.getParent();
            String[] parts = packageName.split("\\.");
            for (int i = parts.length - 1; i >= 0 && !parts[i].isEmpty() && folder.endsWith(parts[i]); i--) {
                folder = folder.getParent();
            }
            return folder;
        }

        /** Returns where a name first stands as a whole word from an offset on, or else -1. */
        int find(String name, int from) {
            for (int at = text.indexOf(name, from); at >= 0 && !name.isEmpty(); at = text.indexOf(name, at + 1)) {
                boolean startsWord = at == 0 || !Character.isJavaIdentifierPart(text.charAt(at - 1));
                if (startsWord && endOfToken(at) == at + name.length()) {
                    return at;
                }
            }
            return -1;
        }

        private int[] lineStarts() {
            if (lineStarts == null) {
                int[] starts = new int[text.length() + 1];
                int count = 1;
                for (int at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
                    starts[count++] = at + 1;
                }
                lineStarts = Arrays.copyOf(starts, count);
            }
            return lineStarts;
        }

        /** Returns the offset of a line and a column. The text may lack that line, as a hidden file's does. */
        int offset(List<?> position) {
            int line = (Integer) position.get(0);
            return line < lineStarts().length ? lineStarts[line] + (Integer) position.get(1) : text.length();
        }

        Map<String, Object> range(int start, int end) {
            return Map.of("start", position(start), "end", position(end));
        }

        private Map<String, Object> position(int offset) {
            int found = Arrays.binarySearch(lineStarts(), offset);
            int line = found >= 0 ? found : -found - 2;
            return Map.of("line", line, "character", offset - lineStarts[line]);
        }
    }

    /** A Project is all the source under a folder. */
    static final class Project {
        private final Map<String, Source> byPath = new HashMap<>();
        private final Map<String, Map<String, List<Source>>> packages = new HashMap<>(); // who declares each class
        boolean hasNamesakes;

        Project(Path root) throws IOException {
            try (Stream<Path> walk = Files.walk(root)) {
                for (Path path : walk.sorted().toList()) {
                    if (path.toString().endsWith(".java") && Files.isRegularFile(path)) {
                        add(new Source(path));
                    }
                }
            }
        }

        private void add(Source source) {
            byPath.put(source.path.toString(), source);
            Map<String, List<Source>> classes = packages.computeIfAbsent(source.packageName, name -> new TreeMap<>());
            for (String name : source.classes) {
                List<Source> declarers = classes.computeIfAbsent(name, unused -> new ArrayList<>());
                declarers.add(source);
                hasNamesakes |= declarers.size() > 1;
            }
        }

        Source sourceAt(String path) {
            return Objects.requireNonNull(byPath.get(path), path);
        }

        /** Returns the classes of a package. Of two with one name, it takes the one nearer to a folder. */
        List<JavaFileObject> classesIn(String packageName, Path folder) {
            List<JavaFileObject> files = new ArrayList<>();
            for (var entry : packages.getOrDefault(packageName, Map.of()).entrySet()) {
                files.add(new SourceFile(nearest(entry.getValue(), folder), entry.getKey()));
            }
            return files;
        }

        /** Reports whether the files around a source see its classes, and not namesakes of those. */
        boolean isChosen(Source source) {
            for (String name : source.classes) {
                if (nearest(packages.get(source.packageName).get(name), source.sourceRoot()) != source) {
                    return false;
                }
            }
            return true;
        }

        private static Source nearest(List<Source> sources, Path folder) {
            Source nearest = sources.get(0);
            for (Source other : sources) {
                if (sharedFolders(other.path, folder) > sharedFolders(nearest.path, folder)) {
                    nearest = other;
                }
            }
            return nearest;
        }

        private static int sharedFolders(Path a, Path b) {
            int count = 0;
            while (count < Math.min(a.getNameCount(), b.getNameCount()) && a.getName(count).equals(b.getName(count))) {
                count++;
            }
            return count;
        }
    }

    /** A SourceFile is a source as javac sees it, when it looks for one of its classes. */
    static final class SourceFile extends SimpleJavaFileObject {
        final Source source;
        final String className;

        SourceFile(Source source, String className) {
            super(source.path.toUri(), Kind.SOURCE);
            this.source = source;
            this.className = className;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return source.text;
        }
    }

    /** A SourcePath shows javac a project's classes, as they are seen from one of its folders. */
    static final class SourcePath extends ForwardingJavaFileManager<StandardJavaFileManager> {
        private final Project project;
        private final Path folder;

        SourcePath(StandardJavaFileManager libraries, Project project, Path folder) {
            super(libraries);
            this.project = project;
            this.folder = folder;
        }

        @Override
        public Iterable<JavaFileObject> list(Location in, String name, Set<JavaFileObject.Kind> kinds, boolean recurse)
                throws IOException {
            if (in == StandardLocation.SOURCE_PATH) {
                return project.classesIn(name, folder);
            }
            return super.list(in, name, kinds, recurse);
        }

        @Override
        public String inferBinaryName(Location in, JavaFileObject file) {
            return file instanceof SourceFile own ? own.className : super.inferBinaryName(in, file);
        }

        @Override
        public boolean isSameFile(FileObject a, FileObject b) {
            return a.toUri().equals(b.toUri());
        }

        /** javac starts the plug-ins that it finds through this, even with -proc:none. */
        @Override
        public ClassLoader getClassLoader(Location in) {
            return new URLClassLoader(new java.net.URL[0], null);
        }
    }

    /** A Compilation starts with one file, and takes in the others as they are needed. */
    static final class Compilation {
        /** The bound on the files that are attributed, and so on memory. */
        private static final int MAX_FILES = 1000;

        private static final List<String> OPTIONS = List.of(
                "-proc:none", "-implicit:none", "-Xprefer:source", "-Xlint:none", "-nowarn", "-Xmaxerrs", "1000000",
                "--enable-preview", "-source", String.valueOf(Runtime.version().feature()),
                "--should-stop=ifError=FLOW"); // or else one missing library would end it

        private final Project project;
        private final Source first;
        private final JavacTaskImpl task;
        private final Trees trees;
        private final List<Diagnostic<? extends JavaFileObject>> diagnostics = new ArrayList<>();
        private final Map<Source, Names> attributed = new HashMap<>();
        private final Map<Element, Map<String, Object>> locations = new HashMap<>();

        Compilation(Project project, StandardJavaFileManager libraries, Source first) {
            this.project = project;
            this.first = first;
            SourcePath files = new SourcePath(libraries, project, first.sourceRoot());
            List<SourceFile> start = List.of(new SourceFile(first, ""));
            task = (JavacTaskImpl) JavacTool.create().getTask(null, files, this::report, OPTIONS, null, start);
            trees = Trees.instance(task);
            CompilationUnitTree unit = task.parse().iterator().next();
            analyze(first, unit, task.enter(List.of(unit)));
        }

        private void report(Diagnostic<? extends JavaFileObject> diagnostic) {
            if (diagnostic.getSource() instanceof SourceFile file && file.source == first) {
                diagnostics.add(diagnostic);
            }
        }

        /** Attributes a further file, and reports whether it could. One that it cannot needs a new compilation. */
        boolean attribute(Source source) {
            if (attributed.containsKey(source)) {
                return true;
            }
            boolean isSameRoot = source.sourceRoot().equals(first.sourceRoot());
            boolean seesTheSame = !project.hasNamesakes || isSameRoot && project.isChosen(first);
            if (!seesTheSame || source.classes.isEmpty() || attributed.size() == MAX_FILES) {
                return false;
            }
            List<Element> classes = new ArrayList<>();
            CompilationUnitTree unit = null;
            for (String name : source.classes) {
                Element type = task.getElements().getTypeElement(name);
                TreePath path = type == null ? null : trees.getPath(type);
                if (path == null || sourceOf(path) != source) {
                    return false;
                }
                classes.add(type);
                unit = path.getCompilationUnit();
            }
            analyze(source, unit, classes);
            return true;
        }

        private void analyze(Source source, CompilationUnitTree unit, Iterable<? extends Element> classes) {
            task.analyze(classes);
            Names names = new Names(task, source);
            names.scan(unit, null);
            attributed.put(source, names);
        }

        private Source sourceOf(TreePath path) {
            return project.sourceAt(Path.of(path.getCompilationUnit().getSourceFile().toUri()).toString());
        }

        /** Returns the errors of the first file. */
        List<Object> errors() {
            List<Object> errors = new ArrayList<>();
            for (var diagnostic : diagnostics) {
                if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
                    int start = (int) Math.max(diagnostic.getStartPosition(), 0);
                    int end = (int) Math.max(diagnostic.getEndPosition(), start);
                    errors.add(Map.of(
                            "range", first.range(start, end),
                            "code", diagnostic.getCode(),
                            "message", diagnostic.getMessage(Locale.ROOT)));
                }
            }
            return errors;
        }

        /** Returns where the name at each position is declared, or else its type. */
        Map<String, Object> locate(Source source, List<?> positions, boolean wantsType) {
            Names names = attributed.get(source);
            Map<Element, Integer> indexes = new HashMap<>();
            List<Object> declarations = new ArrayList<>();
            List<Object> found = new ArrayList<>();
            for (Object position : positions) {
                int offset = source.offset((List<?>) position);
                Element element = wantsType ? names.typeAt(offset) : names.meaningAt(offset);
                if (element != null && !indexes.containsKey(element)) {
                    indexes.put(element, declarations.size());
                    declarations.add(locations.computeIfAbsent(element, this::declarationOf));
                }
                found.add(element == null ? List.of() : List.of(indexes.get(element)));
            }
            return Map.of("locations", declarations, "found", found);
        }

        private Map<String, Object> declarationOf(Element element) {
            TreePath path = element.getKind() == ElementKind.PACKAGE ? null : trees.getPath(element);
            Element owner = element.getEnclosingElement();
            if (path == null && owner != null && owner.getKind() == ElementKind.RECORD) {
                for (Element member : owner.getEnclosedElements()) { // an accessor stands for its component
                    boolean isNamesake = member.getSimpleName().equals(element.getSimpleName());
                    if (isNamesake && member.getKind() == ElementKind.FIELD) {
                        path = trees.getPath(member);
                    }
                }
            }
            if (path == null) {
                String name = String.valueOf(owner).concat("#").concat(element.getSimpleName().toString());
                boolean isFinal = element.getModifiers().contains(Modifier.FINAL)
                        || element.getModifiers().contains(Modifier.STATIC)
                        || owner != null && owner.getModifiers().contains(Modifier.FINAL);
                return Map.of("file", name, "isFinal", isFinal);
            }
            boolean isConstructor = element.getKind() == ElementKind.CONSTRUCTOR;
            String name = (isConstructor ? owner : element).getSimpleName().toString();
            Source source = sourceOf(path);
            int start = Math.max(source.find(name, ((JCTree) path.getLeaf()).pos), 0);
            return Map.of("file", source.path.toString(), "range", source.range(start, start + name.length()));
        }
    }

    /** Names finds the tree of each name in an attributed file. */
    static final class Names extends TreePathScanner<Void, Void> {
        private record Written(TreePath path, int end) { }

        private final Trees trees;
        private final Elements elements;
        private final Source source;
        private final TreeMap<Integer, Written> byStart = new TreeMap<>();

        Names(JavacTask task, Source source) {
            trees = Trees.instance(task);
            elements = task.getElements();
            this.source = source;
        }

        /** Notes the name with which the current tree ends. What the compiler has generated has no end. */
        private void noteLast(String name) {
            TreePath path = getCurrentPath();
            int end = (int) trees.getSourcePositions().getEndPosition(path.getCompilationUnit(), path.getLeaf());
            if (source.text.startsWith(name, end - name.length())) {
                byStart.putIfAbsent(end - name.length(), new Written(path, end));
            }
        }

        private void noteFirst(String name) {
            int start = ((JCTree) getCurrentPath().getLeaf()).pos;
            if (source.text.startsWith(name, start)) {
                byStart.putIfAbsent(start, new Written(getCurrentPath(), start + name.length()));
            }
        }

        @Override
        public Void visitIdentifier(IdentifierTree tree, Void unused) {
            noteFirst(tree.getName().toString());
            return null;
        }

        @Override
        public Void visitTypeParameter(TypeParameterTree tree, Void unused) {
            noteFirst(tree.getName().toString());
            return super.visitTypeParameter(tree, unused);
        }

        @Override
        public Void visitMemberSelect(MemberSelectTree tree, Void unused) {
            noteLast(tree.getIdentifier().toString());
            return super.visitMemberSelect(tree, unused);
        }

        @Override
        public Void visitMemberReference(MemberReferenceTree tree, Void unused) {
            noteLast(tree.getMode() == MemberReferenceTree.ReferenceMode.NEW ? "new" : tree.getName().toString());
            return super.visitMemberReference(tree, unused);
        }

        /** As in an editor, the offset may be just after the name. */
        private TreePath pathAt(int offset) {
            var entry = byStart.floorEntry(offset);
            return entry != null && offset <= entry.getValue().end() ? entry.getValue().path() : null;
        }

        Element typeAt(int offset) {
            TreePath path = pathAt(offset);
            return path == null ? null : declarerOf(trees.getTypeMirror(path));
        }

        private static TypeElement declarerOf(TypeMirror type) {
            if (type instanceof TypeVariable variable && type.getKind() == TypeKind.TYPEVAR) {
                return declarerOf(variable.getUpperBound());
            }
            boolean isDeclared = type != null && type.getKind() == TypeKind.DECLARED;
            return isDeclared ? (TypeElement) ((DeclaredType) type).asElement() : null;
        }

        /** Returns what the name at an offset means, or null. After "new" it means a constructor. */
        Element meaningAt(int offset) {
            TreePath path = pathAt(offset);
            if (path == null) {
                return null;
            }
            Element element = trees.getElement(path);
            if (!isSound(element)) {
                List<Element> candidates = candidatesFor(path);
                return candidates.isEmpty() ? null : candidates.get(0);
            }
            TreePath type = path;
            while (type.getParentPath().getLeaf() instanceof ParameterizedTypeTree generic
                    && generic.getType() == type.getLeaf()) {
                type = type.getParentPath();
            }
            TreePath outer = type.getParentPath();
            if (outer.getLeaf() instanceof NewClassTree made && made.getIdentifier() == type.getLeaf()) {
                Element constructor = made.getClassBody() == null ? trees.getElement(outer) : null;
                return isSound(constructor) ? constructor : element;
            }
            return element;
        }

        /** javac makes up an element for what it cannot resolve, and takes any unknown qualifier for a package. */
        private static boolean isSound(Element element) {
            return element != null
                    && element.getKind() != ElementKind.PACKAGE
                    && !(element instanceof TypeElement && element.asType().getKind() == TypeKind.ERROR);
        }

        /**
         * Returns the members that a name may mean, where javac has chosen none: in a static import, or in a
         * call whose arguments have the types of a missing library. It returns none unless one class has them all.
         */
        private List<Element> candidatesFor(TreePath path) {
            Tree outer = path.getParentPath().getLeaf();
            boolean isCalled = outer instanceof MethodInvocationTree call && call.getMethodSelect() == path.getLeaf();
            if (path.getLeaf() instanceof MemberSelectTree select && (isCalled || outer instanceof ImportTree)) {
                return membersOf(classOf(new TreePath(path, select.getExpression())), select.getIdentifier(), outer);
            }
            if (path.getLeaf() instanceof IdentifierTree name && isCalled) {
                while (!(path.getLeaf() instanceof ClassTree)) {
                    path = path.getParentPath();
                }
                if (trees.getElement(path) instanceof TypeElement own) {
                    return membersOf(own, name.getName(), outer);
                }
            }
            return List.of();
        }

        private List<Element> membersOf(TypeElement type, Name name, Tree use) {
            List<Element> found = new ArrayList<>();
            for (Element member : type == null ? List.<Element>of() : elements.getAllMembers(type)) {
                if (member.getSimpleName().equals(name) && isOfKind(member, use)) {
                    found.add(member);
                }
            }
            // A call that no method can take is still one of theirs, unless a missing base may have another.
            if (found.stream().anyMatch(member -> fits(member, use)) || !found.isEmpty() && hasMissingBase(type)) {
                found.removeIf(member -> !fits(member, use));
            }
            for (Element member : found) {
                if (member.getEnclosingElement() != found.get(0).getEnclosingElement()) {
                    return List.of();
                }
            }
            return found;
        }

        private static boolean isOfKind(Element member, Tree use) {
            return use instanceof MethodInvocationTree
                    ? member instanceof ExecutableElement
                    : member.getModifiers().contains(Modifier.STATIC);
        }

        private static boolean fits(Element member, Tree use) {
            return !(use instanceof MethodInvocationTree call && member instanceof ExecutableElement method)
                    || method.isVarArgs()
                    || method.getParameters().size() == call.getArguments().size();
        }

        private static boolean hasMissingBase(TypeElement type) {
            List<TypeMirror> bases = new ArrayList<>(type.getInterfaces());
            bases.add(type.getSuperclass());
            return bases.stream().anyMatch(base -> base.getKind() == TypeKind.ERROR
                    || base instanceof DeclaredType declared && hasMissingBase((TypeElement) declared.asElement()));
        }

        /** Returns the class of an expression's value. For a failed call, all candidates must agree. */
        private TypeElement classOf(TreePath path) {
            TypeElement known = declarerOf(trees.getTypeMirror(path));
            if (known != null || !(path.getLeaf() instanceof MethodInvocationTree call)) {
                return known;
            }
            Set<TypeElement> results = new HashSet<>();
            for (Element method : candidatesFor(new TreePath(path, call.getMethodSelect()))) {
                TypeMirror result = ((ExecutableElement) method).getReturnType();
                results.add(result.getKind() == TypeKind.DECLARED ? declarerOf(result) : null);
            }
            return results.size() == 1 ? results.iterator().next() : null;
        }
    }

    /** Wire reads and writes messages. Of JSON it knows what ripple sends: no fractions, and no white space. */
    static final class Wire {
        private final InputStream in;
        private final OutputStream out;
        private String body;
        private int at;

        Wire(InputStream in, OutputStream out) {
            this.in = in;
            this.out = out;
        }

        /** Returns the next message, or null at the end of the input. */
        Map<?, ?> read() throws IOException {
            int length = 0;
            for (int lineEnds = 0; lineEnds < 2; ) { // the only header is Content-Length
                int next = in.read();
                if (next < 0) {
                    return null;
                } else if (next == '\n') {
                    lineEnds++;
                } else if (Character.isDigit(next)) {
                    length = length * 10 + Character.digit(next, 10);
                }
            }
            body = new String(in.readNBytes(length), StandardCharsets.UTF_8);
            at = 0;
            return (Map<?, ?>) readValue();
        }

        private boolean skip(char expected) {
            boolean isThere = body.charAt(at) == expected;
            if (isThere) {
                at++;
            }
            return isThere;
        }

        private Object readValue() {
            if (skip('{')) {
                Map<Object, Object> object = new HashMap<>();
                for (; !skip('}'); skip(',')) {
                    Object key = readValue();
                    skip(':');
                    object.put(key, readValue());
                }
                return object;
            }
            if (skip('[')) {
                List<Object> list = new ArrayList<>();
                for (; !skip(']'); skip(',')) {
                    list.add(readValue());
                }
                return list;
            }
            if (skip('"')) {
                return readString();
            }
            int start = at;
            while (Character.isDigit(body.charAt(at))) {
                at++;
            }
            return Integer.parseInt(body, start, at, 10);
        }

        private String readString() {
            StringBuilder text = new StringBuilder();
            while (!skip('"')) {
                if (!skip('\\')) {
                    text.append(body.charAt(at++));
                } else if (skip('u')) {
                    text.append((char) Integer.parseInt(body, at, at + 4, 16));
                    at += 4;
                } else {
                    text.append(body.substring(at - 1, at + 1).translateEscapes());
                    at++;
                }
            }
            return text.toString();
        }

        void write(Map<String, Object> message) throws IOException {
            StringBuilder json = new StringBuilder();
            writeValue(json, message);
            byte[] bytes = json.toString().getBytes(StandardCharsets.UTF_8);
            out.write(("Content-Length: " + bytes.length + "\r\n\r\n").getBytes(StandardCharsets.US_ASCII));
            out.write(bytes);
            out.flush();
        }

        private static void writeValue(StringBuilder json, Object value) {
            String separator = "";
            if (value instanceof Map<?, ?> object) {
                json.append('{');
                for (var entry : object.entrySet()) {
                    json.append(separator).append('"').append(entry.getKey()).append("\":");
                    writeValue(json, entry.getValue());
                    separator = ",";
                }
                json.append('}');
            } else if (value instanceof List<?> list) {
                json.append('[');
                for (Object item : list) {
                    writeValue(json.append(separator), item);
                    separator = ",";
                }
                json.append(']');
            } else if (value instanceof String text) {
                json.append('"');
                for (char c : text.toCharArray()) {
                    if (c < ' ' || c == '"' || c == '\\') {
                        json.append("\\u").append(HexFormat.of().toHexDigits(c));
                    } else {
                        json.append(c);
                    }
                }
                json.append('"');
            } else {
                json.append(value);
            }
        }
    }
}
