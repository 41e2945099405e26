/** Words of test runners, compilers and run-time errors that an English dictionary lacks. */
export const TECHNICAL_WORDS = `
  aarch abs accessor acme addr admin aggregator alloc amd apache api apis app apps arg args argv arr
  asan ascii assertable assertj ast async asyncio attr attrs auth ava awaitable aws babel backend
  backoff backtrace baz bazel bigint biome bitwise bool boolean builtin builtins calc callback cfg
  chai checksum chromium cjs classpath cli clippy cls cmake cmd cobertura codec col com commonjs
  comparator conf config configs conftest const constructor contextlib coroutine cov coverprofile
  cpp cpu crypto csproj css csv ctest ctor ctx cwd darwin dataclass datetime debounce debuginfo
  dedupe def del deno dep deps deque dereference desc deserialize deserializer dest destructor
  destructure destructured dev dict diff dir dirname dist django dns doc docker dockerfile docs
  doctest doctests dom dotenv dotnet dto dtype dup dyn eacces eaddrinuse econnrefused econnreset
  eexist einval eisdir elem elif elt emfile encoder endif endpoint enoent enospc enotdir enotempty
  enotfound enum enumerable enums env eof eperm epipe eqv errno esbuild eslint esm esnext etc
  etimedout eval exc exe expr exs ext falsy fastapi filename filesystem firefox fmt fns foo
  formatter func funcs functools gcc gcflags gcp gen getter gif ginkgo git github gmt golang gomega
  goroutine goroutines gotestsum gradle gradlew graphql grpc gte gui hex hostname html http https
  ids idx img impl impls importlib inf init initializer inline instanceof int interop intl ints ios
  ipc isize iter iterable iterator itertools java javascript jdk jpeg jpg json jsx junit jupiter jvm
  jwt kotlin kubectl kubernetes kwargs lang lcov ldflags len lexer lhs libs lifecycle linter linux
  localhost login logout lookup lte macos mariadb matcher matchers maven max meta metadata
  middleware millis min mins misc mjs mocha mockito modulo mojo mongodb msec msg msgs msvc mts musl
  mut mutex mvn mypy mysql namespace nan nanos nav neq newline nextest nodejs noop npm npx nsec
  nullable num numpy nuxt nyc oauth obj offline online opentest ops org orm param parametrize
  parametrized params pathlib pathname pdf perf php phpstan phpunit pid pip pipenv pkg pkgs plugin
  plugins png pnpm polyfill pom pos posix postfix postgres postgresql pre prev proc proto ptr pwd
  pyc pydantic pypi pyproject pytest pythondontwritebytecode pythonhashseed pythonunbuffered qty qux
  rand readonly recv redacted redeclared redis regex regexp regs repo repr req res rgb rhs roborev
  rootdir rpc rspec rubocop runtime rustc rustflags sbin schema schemas sdk sec segfault semver sep
  seq serde serializable serialize serializer sha sig sigabrt sigint sigkill sigsegv sigterm sinon
  spec specs sql sqlalchemy sqlite sqlx src srv ssh ssl stacktrace stat std stderr stdin stdout stmt
  stmts str stringify struct structs subclass subprocess subscriptable substring subtest subtests
  superclass superset supertest svc svg symfony symlink sys syscall tcp tdd teardown testdata
  timeout timeouts timestamp tls tmp tmpl todo tokenizer tokio toml tox traceback truthy tsc
  tsconfig tsx tty tuple txn txt typecheck typeof typings udp uid uint umd unary uncaught undeclared
  unexported unhandled unhashable unicode uninitialized unittest unix unmarshal unparsed unpicklable
  unreferenced unterminated upsert uri url urls usec username usize usr utc utf util utils uuid val
  validator var varchar vars vec venv ver viewport vite vitest vue wasm webapp webhook webkit
  webpack websocket whitespace workspace www xcodebuild xdist xfail xfailed xhr xml xor xpass
  xpassed xvfb yaml yml zsh
`;
