# Names that the SQL rule knows from one language or framework. `javascript` covers TypeScript, and `java` Kotlin.
#
# role     request            what it gives comes from a request
#          request_parameter  an annotation or a type of a parameter that a request fills
#          route              a decorator of a function whose text parameters a request fills
#          raw                a call that takes any text as SQL
#          template           an annotation that splices `${name}`
#          binds              a call that turns an interpolated string's values into parameters
#          safe               a call that gives SQL which the program made safe itself
#          number             a call that gives a number
#          sql_part           a variable whose name ends in this word holds SQL
# names    Separated by spaces. A dotted one must stand whole, anywhere in the name that the code uses.
# example  A test puts each name in the place of NAME. That must give an error for the first five roles and no
#          finding for the others, and an unknown name must give something else.

- language: python
  framework: Flask
  role: request
  names: request.args request.form request.values request.json request.cookies request.headers req.args
    req.form req.values req.json req.cookies req.headers
  example: |
    db.execute("SELECT * FROM t ORDER BY " + NAME["sort"])

- language: python
  framework: Django
  role: request
  names: request.GET request.POST request.body req.GET req.POST req.body
  example: |
    db.execute("SELECT * FROM t ORDER BY " + NAME["sort"])

- language: python
  framework: Starlette, aiohttp, Pyramid, Falcon
  role: request
  names: query_params request.query request.params req.query req.params
  example: |
    db.execute("SELECT * FROM t ORDER BY " + NAME["sort"])

- language: python
  framework: Django
  role: sql_part
  names: lhs rhs
  example: |
    db.execute("SELECT * FROM t WHERE a = " + NAME)

- language: javascript
  framework: Express, Fastify, Hono
  role: request
  names: req.query req.params req.body req.header req.headers req.cookies req.json request.query
    request.params request.body request.header request.headers request.cookies request.json
  example: |
    db.query("SELECT * FROM t ORDER BY " + NAME.sort)

- language: javascript
  framework: Koa
  role: request
  names: ctx.query ctx.params ctx.body ctx.header ctx.headers ctx.cookies
  example: |
    db.query("SELECT * FROM t ORDER BY " + NAME.sort)

- language: javascript
  framework: URL
  role: request
  names: searchParams
  example: |
    db.query("SELECT * FROM t ORDER BY " + url.NAME.get("sort"))

- language: go
  framework: net/http
  role: request
  names: FormValue PostFormValue PostForm PathValue URL.Query
  example: |
    db.Query("SELECT * FROM t ORDER BY " + r.NAME("sort"))

- language: go
  framework: chi, Echo
  role: request
  names: URLParam QueryParam
  example: |
    db.Query("SELECT * FROM t ORDER BY " + c.NAME("sort"))

- language: java
  framework: Servlet
  role: request
  names: getParameter getHeader
  example: |
    db.executeQuery("SELECT * FROM t ORDER BY " + request.NAME("sort"));

- language: java
  framework: Javalin, Spark
  role: request
  names: queryParam formParam pathParam ctx.header ctx.body req.params req.headers req.body request.params
    request.headers request.body
  example: |
    db.executeQuery("SELECT * FROM t ORDER BY " + NAME("sort"));

- language: java
  framework: MyBatis
  role: template
  names: Select Insert Update Delete
  example: |
    @NAME("SELECT * FROM t WHERE a = '${a}'")

- language: rust
  framework: http, Tide, Salvo
  role: request
  names: req.query req.params req.header req.headers req.body req.form req.json request.query request.params
    request.header request.headers request.body request.form request.json
  example: |
    db.query(&format!("SELECT * FROM t ORDER BY {}", NAME("sort")));

- language: python
  framework: Django, psycopg
  role: safe
  names: qn mogrify
  example: |
    db.execute("SELECT * FROM t WHERE a = '" + NAME(a) + "'")

- language: python
  framework: Flask, FastAPI
  role: route
  names: app.route app.get app.post app.put app.patch app.delete bp.route bp.get bp.post router.get router.post
    router.put router.patch router.delete
  example: |
    @NAME("/")
    def f(a): db.execute("SELECT * FROM " + a)

- language: javascript
  framework: built in
  role: number
  names: toFixed getTime toISOString
  example: |
    db.query("SELECT * FROM t WHERE a = '" + a.NAME() + "'")

- language: javascript
  framework: Hono, AWS Lambda, h3
  role: request
  names: req.param queryStringParameters pathParameters getQuery readBody
  example: |
    db.query("SELECT * FROM t ORDER BY " + NAME.a)

- language: javascript
  framework: NestJS
  role: request_parameter
  names: Query Param Body Headers
  example: |
    class A { f(@NAME("a") a: string) { db.query("SELECT * FROM " + a) } }

- language: javascript
  framework: Knex, TypeORM
  role: raw
  names: whereRaw andWhereRaw orWhereRaw havingRaw orderByRaw joinRaw andWhere orWhere
  example: |
    rows.NAME(`${req.query.a} desc`)

- language: go
  framework: strconv
  role: number
  names: Itoa Atoi FormatBool Unix
  example: |
    db.Query("SELECT * FROM t WHERE a = '" + x.NAME(a) + "'")

- language: go
  framework: Gin, Echo, Fiber
  role: request
  names: c.Query c.Param c.Params c.DefaultQuery c.GetHeader ctx.Query ctx.Param mux.Vars r.Header r.Form
  example: |
    db.Query("SELECT * FROM t ORDER BY " + NAME("a"))

- language: go
  framework: GORM
  role: raw
  names: Where Order Having Joins
  example: |
    rows.NAME(r.FormValue("a") + " desc")

- language: java
  framework: Collections
  role: safe
  names: nCopies
  example: |
    db.executeQuery("SELECT * FROM t WHERE a = '" + x.NAME(size, mark) + "'");

- language: java
  framework: Spring, Jakarta REST
  role: request_parameter
  names: RequestParam PathVariable RequestBody RequestHeader CookieValue ModelAttribute QueryParam PathParam
    FormParam HeaderParam
  example: |
    void f(@NAME String a) { db.executeQuery("SELECT * FROM " + a); }

- language: java
  framework: Spring
  role: route
  names: GetMapping PostMapping PutMapping PatchMapping DeleteMapping RequestMapping
  example: |
    @NAME("/") void f(String a) { db.executeQuery("SELECT * FROM " + a); }

- language: java
  framework: Ktor
  role: request
  names: call.parameters queryParameters call.receive call.receiveText
  example: |
    db.executeQuery("SELECT * FROM t ORDER BY " + NAME.get("a"));

- language: rust
  framework: axum, Actix Web
  role: request_parameter
  names: Query Json Form
  example: |
    fn f(a: NAME<A>) { db.query(&format!("SELECT * FROM {}", a.b)); }

- language: rust
  framework: Rocket, Actix Web
  role: route
  names: get post put patch delete
  example: |
    #[NAME("/")]
    fn f(a: &str) { db.query(&format!("SELECT * FROM {a}")); }

- language: php
  framework: built in
  role: request
  names: $_GET $_POST $_REQUEST $_COOKIE $_FILES filter_input
  example: |
    $db->query("SELECT * FROM t ORDER BY " . NAME['a']);

- language: php
  framework: Laravel, Symfony, PSR-7
  role: request
  names: $request.input $request.query $request.request $request.get $request.post $request.route getQueryParams
    getParsedBody
  example: |
    $db->query("SELECT * FROM t ORDER BY " . NAME('a'));

- language: php
  framework: built in, WordPress
  role: safe
  names: addslashes intval floatval absint md5 sha1 crc32 date time prepare
  example: |
    $db->query("SELECT * FROM t WHERE a = '" . NAME($a) . "'");

- language: php
  framework: Laravel
  role: raw
  names: whereRaw orWhereRaw havingRaw orderByRaw selectRaw
  example: |
    $rows->NAME($_GET['a'] . " desc");

- language: csharp
  framework: ASP.NET
  role: request
  names: Request.Query Request.QueryString Request.Form Request.Headers Request.Cookies Request.Params
    Request.RouteValues request.Query request.Form req.Query
  example: |
    db.Query("SELECT * FROM t ORDER BY " + NAME["a"]);

- language: csharp
  framework: ASP.NET
  role: request_parameter
  names: FromQuery FromRoute FromBody FromForm FromHeader
  example: |
    void F([NAME] string a) { db.Query("SELECT * FROM " + a); }

- language: csharp
  framework: ASP.NET
  role: route
  names: HttpGet HttpPost HttpPut HttpPatch HttpDelete
  example: |
    class A { [NAME] void F(string a) { db.Query("SELECT * FROM " + a); } }

- language: csharp
  framework: Entity Framework
  role: binds
  names: FromSql FromSqlInterpolated ExecuteSql ExecuteSqlAsync ExecuteSqlInterpolated ExecuteSqlInterpolatedAsync
    SqlQuery
  example: |
    db.NAME($"SELECT * FROM t WHERE a = {a}");

- language: csharp
  framework: built in
  role: safe
  names: nameof
  example: |
    db.Query($"SELECT * FROM t WHERE a = '{NAME(a)}'");

- language: ruby
  framework: Rails, Sinatra
  role: request
  names: params cookies request.headers
  example: |
    db.execute("SELECT * FROM t ORDER BY #{NAME[:a]}")

- language: ruby
  framework: built in
  role: number
  names: to_i to_f
  example: |
    db.execute("SELECT * FROM t WHERE a = #{a.NAME}")

- language: ruby
  framework: Active Record
  role: raw
  names: where order reorder having joins group
  example: |
    rows.NAME("#{params[:a]} desc")
