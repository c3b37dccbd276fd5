import { render } from "preact";
import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { type Address, AddressContext, useBrowserAddress } from "./address";
import { asProblem } from "./api/client";
import { useList } from "./api/hooks";
import { token } from "./api/token";
import type { Method } from "./api/types";
import { PageHeading } from "./components/layout";
import { Loaded, ProblemText } from "./components/Loaded";
import { TokenPrompt } from "./components/TokenPrompt";
import { Tooltip } from "./figures/Tooltip";
import { MethodsContext } from "./methods";
import { DatasetPage } from "./pages/DatasetPage";
import { JobPage } from "./pages/JobPage";
import { RunPage } from "./pages/RunPage";
import { StartPage } from "./pages/StartPage";
import { UploadPage } from "./pages/UploadPage";

function Page({ path: [section, id, tab, method] }: Pick<Address, "path">) {
  const [error, forgetError] = useErrorBoundary() as [unknown, () => void];
  useEffect(() => {
    if (!error) return;
    addEventListener("hashchange", forgetError);
    return () => removeEventListener("hashchange", forgetError);
  }, [error, forgetError]);
  if (error) return <ProblemText problem={asProblem(error)} />;
  if (!section) return <StartPage />;
  if (section === "upload") return <UploadPage />;
  if (section === "jobs" && id) return <JobPage id={id} tab={tab} />;
  if (section === "datasets" && id) {
    return tab === "run" && method ? (
      <RunPage datasetId={id} methodName={method} />
    ) : (
      <DatasetPage id={id} tab={tab} />
    );
  }
  return <PageHeading title="There is no such page" />;
}

function App() {
  const address = useBrowserAddress();
  const methods = useList<Method>("methods");
  const main = useRef<HTMLElement>(null);

  // Another tab of the same job or data set is the same page.
  const [section, id, , method] = address.path;
  const page = [section, id, method].join("/");
  useEffect(() => {
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [page]);

  function forgetToken() {
    token.forget();
    location.reload();
  }
  return (
    <AddressContext value={address}>
      <header class="banner">
        <a href="#/" class="brand">
          <img src="icon.svg" alt="" width="26" height="26" />
          oncostage
        </a>
        <nav aria-label="Main" class="row">
          <a href="#/">Data sets and jobs</a>
          <a href="#/upload">Upload</a>
          {token.current() && (
            <button class="quiet" onClick={forgetToken}>
              Forget the token
            </button>
          )}
        </nav>
      </header>
      <main ref={main} tabIndex={-1}>
        <Loaded from={methods}>
          {({ items }) => (
            <MethodsContext value={items}>
              <Page key={page} path={address.path} />
            </MethodsContext>
          )}
        </Loaded>
      </main>
      <TokenPrompt />
      <Tooltip />
    </AddressContext>
  );
}

render(<App />, document.body);
