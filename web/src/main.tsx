import { render } from "preact";

render(<h1>oncostage</h1>, document.body);
